import pytest
from streamlit.testing.v1 import AppTest

from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.settings import FILE_NAME, load_settings
from authoring.team.model_setup import add_model, set_judge, set_mode, set_prices
from authoring.team.setup import configure
from authoring.workspace import make_workspace

HERE, THERE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"
MEMORY, SEARCH = "From memory (closed-book)", "With its provider's web search"
AGENT = "With Backtrail's search and browser"


@pytest.fixture
def workspace(tmp_path):
    return make_workspace(tmp_path)


def panel(workspace):
    return [(member.name, member.mode) for member in workspace.reloaded().panel]


def test_a_model_whose_name_is_taken_is_added_beside_the_first(workspace):
    # The same workspace value is used throughout, as by two leads whose pages are out of date.
    names = [
        add_model(workspace, OWNER, "openai-chat", "wren", HERE, prices=(0, 2), is_judge=True),
        add_model(workspace, OWNER, "openai-chat", "wren", THERE),
        add_model(workspace, OWNER, "google", " google:wren "),
    ]
    settings = load_settings(workspace.root)
    assert names == list(settings.models) == ["wren", "wren-2", "wren-3"]
    assert [(one.model, one.base_url, one.input_price) for one in settings.models.values()] == [
        ("openai-chat:wren", HERE, 0),
        ("openai-chat:wren", THERE, None),
        ("google:wren", None, None),
    ]
    assert settings.judge.model == "wren"
    assert add_model(workspace, OWNER, "openai-chat", "Wren", HERE) == "Wren-4"


@pytest.mark.parametrize(
    ("name", "address", "options", "words"),
    [
        ("wren", f" {HERE}/", {}, "already here, as wren"),
        (" ", THERE, {}, "model's name"),
        ("lark", "", {}, "whole address"),
        ("lark", "127.0.0.1:2", {}, "whole address"),
        ("lark", "http://[", {}, "whole address"),
        ("lark", "http://127.0.0.1:port", {}, "whole address"),
        ("lark", THERE, {"modes": ["web-search"]}, "no web search"),
        ("lark", THERE, {"prices": (1, None)}, "both prices"),
        ("lark", THERE, {"prices": (-1, 1)}, "input_price"),
    ],
)
def test_a_model_that_is_refused_changes_nothing(workspace, name, address, options, words):
    add_model(workspace, OWNER, "openai-chat", "wren", HERE)
    before = (workspace.root / FILE_NAME).read_text()
    with pytest.raises(InputError, match=words):
        add_model(workspace, OWNER, "openai-chat", name, address, **options)
    assert (workspace.root / FILE_NAME).read_text() == before


def test_changing_a_model_keeps_its_other_settings(workspace):
    model = {"model": "vllm:wren", "base_url": HERE, "max_tokens": 900}
    members = [{"model": "wren"}, {"model": "wren", "mode": "web-search"}]
    configure(workspace, OWNER, models={"wren": model}, panel=members)
    set_prices(workspace, OWNER, "wren", (1.5, 6))
    set_mode(workspace, OWNER, "wren", "closed-book", is_on_panel=True)
    set_mode(workspace, OWNER, "wren", "web-search", is_on_panel=False)
    assert panel(workspace) == [("wren", "closed-book")]
    with pytest.raises(InputError, match="no web search"):
        set_mode(workspace, OWNER, "wren", "web-search", is_on_panel=True)
    settings = set_prices(workspace, OWNER, "wren", (None, None)).settings
    assert settings.models["wren"].model_dump(exclude_defaults=True) == model


def test_the_stand_in_of_practice_cannot_be_the_judge(workspace):
    configure(workspace, OWNER, models={"stand-in": {"model": "stand-in:top-hit"}})
    with pytest.raises(InputError, match="cannot judge"):
        set_judge(workspace, OWNER, "stand-in")


def _models_tab(workspace):
    import streamlit as st

    from app.context import PageContext
    from app.screens import models
    from app.widgets.actions import draw_messages
    from authoring.people.permissions import OWNER

    st.session_state.update({"options of wren": True, "adding a model": True})
    models.draw(PageContext(workspace.reloaded(), OWNER, None))
    draw_messages()


def test_a_lead_sets_models_up_on_the_screen(workspace):
    def widget(kind, label, place=0):
        return [one for one in screen.get(kind) if one.label == label][place]

    def text():
        return "".join(str(element.proto) for element in screen.get("html"))

    screen = AppTest.from_function(_models_tab, args=[workspace], default_timeout=60).run()
    assert widget("checkbox", "Make it the judge").value
    assert "a person must read" in text()
    assert SEARCH in [box.label for box in screen.checkbox]
    widget("selectbox", "Provider").set_value("openai-chat").run()
    for address in (HERE, THERE):
        widget("text_input", "Model").set_value("wren")
        widget("text_input", "Server address").set_value(address)
        widget("button", "Add the model").click().run()
    assert "wren\\-2\\, because another model has its name" in screen.toast[0].value
    assert SEARCH not in [box.label for box in screen.checkbox]
    assert "a person must read" not in text()

    widget("checkbox", MEMORY).uncheck().run()
    widget("checkbox", AGENT, 1).check().run()
    assert panel(workspace) == [("wren-2", "closed-book"), ("wren-2", "agent")]
    widget("text_input", "Input price").set_value("0.5")
    widget("text_input", "Output price").set_value("$4")
    widget("button", "Save the prices").click().run()
    judge = load_settings(workspace.root).judge_model
    assert (judge.base_url, judge.input_price, judge.output_price) == (HERE, 0.5, 4)

    assert "There will then be no judge" in text()
    widget("button", "Yes, remove").click().run()
    settings = load_settings(workspace.root)
    assert (list(settings.models), settings.judge.model) == (["wren-2"], None)
    assert "a person must read" in text()
    screen.selectbox(key="judge").set_value("wren-2").run()
    assert load_settings(workspace.root).judge.model == "wren-2"
    assert not screen.exception


def test_prices_and_the_cap_start_from_what_is_stored_and_can_be_emptied(workspace):
    def stored():
        settings = load_settings(workspace.root)
        wren = settings.models["wren"]
        return wren.input_price, wren.output_price, settings.spending_cap

    def amounts():
        prices = [one for one in screen.text_input if one.key.startswith("prices of wren")]
        return [*prices, screen.text_input(key="cap")]

    def enter(text):
        for box in amounts():
            box.set_value(text)
        next(one for one in screen.button if one.label == "Save the prices").click().run()
        assert not screen.exception

    add_model(workspace, OWNER, "openai-chat", "wren", HERE, prices=(0.000075, 10))
    configure(workspace.reloaded(), OWNER, spending_cap=20)
    screen = AppTest.from_function(_models_tab, args=[workspace], default_timeout=60).run()
    assert [box.proto.default for box in amounts()] == ["0.000075", "10", "20"]
    for typed in ("1,5", "nan", "-2"):
        enter(typed)
        assert "is not an amount" in screen.toast[0].value
        assert (stored(), amounts()[-1].value) == ((0.000075, 10, 20), "20")
    enter("0")
    assert stored() == (0, 0, 20)
    enter("")
    assert stored() == (None, None, None)


def test_a_lead_chooses_the_co_author_and_is_told_what_its_other_uses_cost(workspace):
    def text():
        return "".join(str(element.proto) for element in screen.get("html"))

    add_model(workspace, OWNER, "openai-chat", "wren", HERE, is_judge=True)
    add_model(workspace, OWNER, "openai-chat", "lark", THERE, modes=())
    screen = AppTest.from_function(_models_tab, args=[workspace], default_timeout=60).run()
    screen.selectbox(key="co-author").set_value("wren").run()
    assert "is also the judge" in text()
    assert "only model on the panel" in text()
    screen.selectbox(key="co-author").set_value("lark").run()
    assert "co-author only" in text()
    assert "The co-author is" not in text()
    assert panel(workspace) == [("wren", "closed-book")]

    assert "There will then be no co-author" in text()
    [one for one in screen.button if one.label == "Yes, remove"][1].click().run()
    settings = load_settings(workspace.root)
    assert (list(settings.models), settings.author.model) == (["wren"], None)
    assert screen.selectbox(key="co-author").value == ""
    assert not screen.exception
