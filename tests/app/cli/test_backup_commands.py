def test_a_backup_restores_into_a_new_folder_only(root, ask, say):
    ask("init")
    ask("set", "create", "pilot")
    (root / ".env").write_text("OPENAI_API_KEY=hush")
    assert "Left out .env" in say("backup", "{team}.zip").out
    assert "overwrites nothing" in ask("restore", "{team}.zip", status=2)["error"]
    assert "Check the path" in ask("restore", "absent.zip", status=2)["error"]
    assert "not a backup" in ask("restore", root / ".env", status=2)["error"]
    restored = ask("restore", "{team}.zip", "--workspace", "new")
    assert (restored["database"], restored["stored_files"]) == ("sqlite", 1)
    assert ask("list", "--set", "pilot", "--workspace", "new")["questions"] == []
