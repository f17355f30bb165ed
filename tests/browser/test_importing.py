"""A lead brings a spreadsheet, and then an export with its records."""

from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions
from authoring.releases.releases import drafts
from authoring.sets.imported_records import unaccepted_records
from exports.exporter import export
from exports.formats import FORMATS
from tests.browser.driver import app_on
from tests.builders import SET, Team

SHEET = """Ferry questions, March
编号;Riddle;答案;Area
1;Which ferry sold for $40 and *then* $900?;007;Ships
2;哪艘船在黎明时分离开了港口?;青岚号;Ships
3;Which ferry sank?;;Ships
"""


def test_a_lead_previews_corrects_and_imports(serve, tmp_path, open_tab):
    there, team = (Team(tmp_path / name, serve) for name in ("there", "here"))
    there.demand(approvals=1)
    there.write()
    there.submit()
    there.approve()
    bundle = drafts(there.workspace, OWNER, SET)
    exported = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "theirs.zip")[0]
    (file := tmp_path / "ferries.csv").write_bytes(SHEET.encode("gbk"))
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.go("Questions")
        tab.page.get_by_text("Import questions").click()
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.sees("No column is named as the question")
        tab.picture("unrecognised")
        tab.select("Question from", "Riddle")
        tab.sees("Which ferry sold for $40 and *then* $900?")
        tab.select("Topic from", "Area")
        tab.row("Preview", "Ships").wait_for()
        tab.row("Skipped", "Row 5").wait_for()
        tab.picture("preview")
        tab.click("Import 2 questions")
        tab.sees("Imported 2 questions")
        rows = list_questions(team.workspace, OWNER, SET)
        assert [(row.answer, row.topic) for row in rows] == [("007", "Ships"), ("青岚号", "Ships")]

        tab.page.locator("input[type=file]").set_input_files(exported)
        tab.click("Import 1 question")
        tab.sees("Check records came with 1 question")
        tab.picture("history")
        tab.click("Accept the records")
        tab.click("Yes, accept the records")
        tab.sees("now count")
        assert unaccepted_records(team.workspace, OWNER, SET) == {}

        tab.go("Release")
        tab.unfold("Download")
        tab.click("Prepare the download")
        download = tab.page.get_by_role("button", name="Download pilot")
        expect(download).to_be_visible()
        tab.page.get_by_text("With answers").click()
        expect(download).to_have_count(0)
