"""A lead brings a spreadsheet, and then an export with its records."""

from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions
from authoring.releases.releases import drafts
from authoring.sets.imported_records import unaccepted_records
from exports.exporter import export
from exports.formats import FORMATS
from tests.builders import SET, Team

SHEET = """Ferry questions, March
编号;Riddle;答案;Area
1;Which ferry sold for $40 and *then* $900?;007;Ships
2;哪艘船在黎明时分离开了港口?;青岚号;Ships
3;Which ferry sank?;;Ships
"""


def test_a_lead_previews_corrects_and_imports(serve, tmp_path, visit):
    there, team = (Team(tmp_path / name, serve) for name in ("there", "here"))
    there.demand(approvals=1)
    there.write()
    there.submit()
    there.approve()
    bundle = drafts(there.workspace, OWNER, SET)
    exported = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "theirs.zip")[0]
    tab = visit(team.workspace, "Questions")
    tab.unfold("Import questions")
    tab.upload("ferries.csv", SHEET.encode("gbk"))
    tab.run()
    tab.sees("No column is named as the question")
    tab.select("Question from", "Riddle")
    tab.sees("Which ferry sold for $40 and *then* $900?")
    tab.select("Topic from", "Area")
    assert tab.row("Preview", "Ships")
    assert tab.row("Skipped", "Row 5")
    tab.click("Import 2 questions")
    tab.sees("Imported 2 questions")
    rows = list_questions(team.workspace, OWNER, SET)
    assert [(row.answer, row.topic) for row in rows] == [("007", "Ships"), ("青岚号", "Ships")]

    tab.upload(exported.name, exported.read_bytes())
    tab.run()
    tab.click("Import 1 question")
    tab.sees("Check records came with 1 question")
    tab.click("Yes, accept the records")
    tab.sees("now count")
    assert unaccepted_records(team.workspace, OWNER, SET) == {}

    tab.go("Release")
    tab.unfold("Download")
    assert "questions.jsonl" in tab.export()
    tab.click("Prepare the download")
    assert tab.elements("download")
    tab.widget("With answers", "checkbox").uncheck()
    tab.run()
    assert not tab.elements("download")
