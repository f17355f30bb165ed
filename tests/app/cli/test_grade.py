import json

from tests.servers.chat import chat


def write(path, *candidates):
    rows = [{"question": "Which ship?", "gold": ["仰光号"], "candidate": c} for c in candidates]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_rules_alone_need_no_workspace(ask, tmp_path):
    file = write(tmp_path / "rows.jsonl", "仰光號", "青岚丸", "Rangoon", "不是仰光号")
    assert ask("grade", file)["verdicts"] == ["correct", "incorrect", "unsure", "unsure"]


def test_a_bad_row_is_named(ask, tmp_path):
    assert "Line 2" in ask("grade", write(tmp_path / "rows.jsonl", "a", None), status=2)["error"]


def test_only_a_verdict_line_decides_and_silence_is_ungraded(ask, root, serve, tmp_path):
    replies = {
        "Rangoon": "correct: yes",
        "Mandalay": "**Correct:** No",
        "Yangon": "reasoning: is it incorrect: no, they match\ncorrect:\u200b yes",
        "Pegu": "",
    }

    def judge(prompt):
        return next(text for given, text in replies.items() if f"Candidate: {given!r}" in prompt)

    ask("init")
    (root / "backtrail.toml").write_text(
        f"""
        judge.model = "small"
        [models.small]
        model = "openai-chat:scripted"
        base_url = "{serve(chat(judge))}/v1"
        """
    )
    result = ask("grade", write(tmp_path / "rows.jsonl", *replies, "I don't know"), status=3)
    assert result["verdicts"] == ["correct", "incorrect", "correct", "unsure", "incorrect"]
    assert [one["row"] for one in result["not_graded"]] == [4]
