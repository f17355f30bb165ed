import shutil

import httpx
from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.team.accounts import remove_role, set_active
from authoring.team.members import add_person, roster
from authoring.workspace import open_workspace
from tests.browser.driver import app_on


def status(tab, address):
    return tab.page.request.get(address, max_redirects=0).status


def test_people_join_and_a_private_address_answers_only_its_own_person(
    practice_root, tmp_path, open_tab
):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "team"))
    add_person(workspace, OWNER, "Lee", "lead", "practice")
    with app_on(workspace.root) as url:
        owner = open_tab(url)
        owner.go("Settings")
        owner.pick("People")
        owner.page.get_by_role("button", name="Turn accounts on").click()
        owner.join()
        assert "backtrail-login" not in owner.page.evaluate("document.cookie")
        owner.page.goto(f"{url}/settings")
        owner.pick("People")
        owner.click("New link", owner.row("People", "Lee"))
        owner.picture("people")

        owner.page.context.grant_permissions(["clipboard-read"])
        owner.click("Copy")
        lee = open_tab(owner.page.evaluate("navigator.clipboard.readText()")).join()
        lee.go("Release")
        lee.unfold("Download")
        lee.click("Prepare the download")
        with lee.page.expect_download() as started:
            lee.page.get_by_role("button", name="Download practice").first.click()
        address = started.value.url
        assert (status(lee, address), status(owner, address)) == (200, 404)
        assert httpx.get(address, trust_env=False).status_code == 404
        remove_role(workspace, OWNER, "Lee", "lead", "practice")
        assert status(lee, address) == 404
        lee.go("Home")
        lee.sees("in no set")
        lee.picture("no-set")

        set_active(workspace, OWNER, "Lee", active=False)
        lee.page.get_by_role("button", name="Look again").click()
        expect(lee.page).to_have_url(f"{url}/login")

        owner.open_picker()
        owner.sees("Sign out")
        expect(owner.page.get_by_text("Acting as")).to_have_count(0)
        owner.field("Name").fill("Mallory")
        owner.page.request.post(f"{url}/logout")  # as from another tab
        owner.page.get_by_role("button", name="Add to this set").click()
        expect(owner.page).to_have_url(f"{url}/login")
        assert "Mallory" not in roster(workspace)
        owner.sign_in("owner")
        owner.open_picker()
        owner.page.get_by_role("button", name="Sign out").click()
        expect(owner.page).to_have_url(f"{url}/login")
