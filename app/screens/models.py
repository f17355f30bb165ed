"""The Models tab of Settings: each model with its modes and prices, the posts, and the cap."""

import re
from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.doctor import draw_test, forget_test, start_test
from app.widgets.actions import confirm_button, run_action, set_state, show_success
from app.widgets.stored_fields import stored_field
from app.widgets.text import escape_markdown, heading, html, note
from authoring.errors import InputError
from authoring.settings import ModelSettings
from authoring.team import model_setup
from authoring.team.setup import configure
from schemas.protocol import Mode

_MODES: dict[Mode, str] = {
    "closed-book": "From memory (closed-book)",
    "web-search": "With its provider's web search",
    "agent": "With Backtrail's search and browser",
}
_THINKING = {"high": "High", "medium": "Medium", "low": "Low", "off": "Off"}
_OWN_SERVER = "openai-chat"
_PROVIDERS = {
    "openai": "OpenAI (key in OPENAI_API_KEY)",
    "anthropic": "Anthropic (key in ANTHROPIC_API_KEY)",
    "google": "Google (key in GOOGLE_API_KEY)",
    _OWN_SERVER: "Our own server, or any that is OpenAI-compatible",
}
_PRICES = ("Input price", "Output price")
_ABOUT_PRICES = (
    "Prices are in US dollars for a million tokens. Leave both empty to use the provider's listed "
    "prices. The spending cap cannot count a model whose price is unknown."
)
_WHY_A_JUDGE = (
    "Without a judge, a person must read every reply that the rules are unsure of: an answer in "
    "other words, a near miss or a refusal. The judge is shown your answers, so choose a capable "
    "model that you trust."
)


def draw(context: PageContext) -> None:
    """Draw the models, the judge, the co-author, the form that adds a model, and the cap."""
    models = context.workspace.settings.models
    if (form := st.query_params.get("form")) in ("model", "judge", "co-author"):
        _draw_one_form(context, form)
        return
    if models:
        _draw_models(context)
        _draw_judge(context)
        _draw_co_author(context)
    # Once there is a model, the long form is drawn only for somebody who asks for it.
    if not models or st.session_state.get("adding a model"):
        _draw_new_model(context)
    else:
        ask = partial(set_state, **{"adding a model": True})
        st.button("Add a model", icon=":material/add:", on_click=ask)
    _draw_cap(context)


def _draw_one_form(context: PageContext, form: str) -> None:
    """Draw only what one step of Home's checklist asks for. A post first needs a model."""
    models = context.workspace.settings.models
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Back to the checklist", on_click=go_to_screen, args=["home"])
        show_all = partial(go_to_screen, "settings", part="Models")
        st.button("Show all of Models", type="tertiary", on_click=show_all)
    if form == "model":
        if models:
            _draw_models(context)
    elif any(map(model_setup.is_real, models.values())):
        (_draw_judge if form == "judge" else _draw_co_author)(context)
    else:
        note(f"The {form} is one of your models, so add one first.")
    _draw_new_model(context)


def _draw_models(context: PageContext) -> None:
    heading("Your models")
    note(
        "The panel tries every question, in each way that is ticked. After you tick another, "
        "no question is ready until you run the checks under Delivery, Quality."
    )
    for name, model in context.workspace.settings.models.items():
        with st.container(border=True, key=f"model {name}"):
            _draw_model(context, name, model)


def _draw_model(context: PageContext, name: str, model: ModelSettings) -> None:
    """Draw one model: its name and buttons, its modes on the panel, its options and any test."""
    who, settings = (context.workspace, context.actor), context.workspace.settings
    holders = {"judge": settings.judge.model, "co-author": settings.author.model}
    posts = [post for post, holder in holders.items() if holder == name]
    modes = {member.mode for member in settings.panel if member.model == name}
    with st.container(horizontal=True, vertical_alignment="center"):
        html(
            '<b>{}</b> <span class="tag info">{}</span><div class="note">{} {}</div>',
            name,
            _describe_use(posts, is_on_panel=bool(modes)),
            model.model,
            model.base_url or "",
        )
        st.button("Test", key=f"test of {name}", on_click=start_test, args=[f"model {name}"])
        warning = f"Remove {name}? Its replies stay on record, and a right one still counts."
        if posts:
            warning += f" There will then be no {' and no '.join(posts)}."
        remove = partial(model_setup.remove_model, *who, name)
        confirm_button("Remove", warning, remove, f"remove {name}")

    def set_mode(mode: Mode, is_ticked: bool) -> None:
        model_setup.set_mode(*who, name, mode, is_on_panel=is_ticked)

    with st.container(horizontal=True):
        for mode in get_args(Mode):
            # A mode that was written into the settings file is shown, so that it can be unticked.
            if mode in modes or mode in model_setup.modes_of_provider(model.provider):
                save = partial(set_mode, mode)
                stored_field(
                    st.checkbox, _MODES[mode], mode in modes, save, key=f"{mode} of {name}"
                )
    _draw_options(context, name, model)
    draw_test(context, f"model {name}")


def _describe_use(posts: list[str], *, is_on_panel: bool) -> str:
    if held := " and ".join(posts):
        return f"{held}, and on the panel" if is_on_panel else f"{held} only"
    return "on the panel" if is_on_panel else "not on the panel"


def _draw_options(context: PageContext, name: str, model: ModelSettings) -> None:
    """Draw a model's reasoning, its prices and whether it takes images."""
    who = (context.workspace, context.actor, name)
    prices = (model.input_price, model.output_price)
    form = f"prices of {name} {prices}"  # Prices that were changed elsewhere get new fields.

    def save_prices() -> None:
        model_setup.set_prices(*who, _typed_prices(form))

    fold = st.expander("Reasoning, images and prices", key=f"options of {name}", on_change="rerun")
    if not fold.open:
        return
    with fold:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            stored_field(
                st.selectbox,
                escape_markdown(f"Reasoning of {name}"),
                model.thinking,
                partial(model_setup.set_thinking, *who),
                key=f"thinking {name}",
                options=_THINKING,
                format_func=_THINKING.__getitem__,
                message="Saved.",
                help="It is asked for only if the model has it. Test shows what was really asked.",
                width=250,
            )
            stored_field(
                st.checkbox,
                "It takes images (if you change this, it must try every question again)",
                model.sees,
                lambda is_ticked: model_setup.set_images(*who, images=is_ticked),
                key=f"images of {name}",
            )
        with st.form(f"prices of {name}", border=False):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _draw_prices(form, prices)
                st.form_submit_button(
                    "Save the prices", on_click=run_action, args=[save_prices, "Saved."]
                )
            note(_ABOUT_PRICES)


def _draw_prices(form: str, prices: model_setup.Prices = (None, None)) -> None:
    for label, price in zip(_PRICES, prices, strict=True):
        st.text_input(label, _dollars_as_text(price), key=f"{form} {label}", width=170)


def _typed_prices(form: str) -> model_setup.Prices:
    input_price, output_price = (st.session_state[f"{form} {label}"] for label in _PRICES)
    return _read_dollars(input_price), _read_dollars(output_price)


def _dollars_as_text(dollars: float | None) -> str:
    """Return an amount for a text field, which unlike a number field can be emptied again."""
    return "" if dollars is None else f"{dollars:.10f}".rstrip("0").rstrip(".")


def _read_dollars(text: str) -> float | None:
    """Return the amount that was typed, or None if the field is empty."""
    if not text.strip():
        return None
    if not (amount := re.fullmatch(r"\$?\s*(\d{1,12}(\.\d*)?|\.\d+)", text.strip())):
        raise InputError(f"“{text}” is not an amount. Write one such as 2.50, or leave it empty.")
    return float(amount[1])


def _draw_judge(context: PageContext) -> None:
    """Draw the choice of the judge, if any model could be it."""
    settings = context.workspace.settings
    judge = settings.judge.model or ""
    names = [
        name for name, one in settings.models.items() if model_setup.is_real(one) or name == judge
    ]
    if not names:
        return

    def save(name: str) -> None:
        model_setup.set_judge(context.workspace, context.actor, name or None)

    heading("The judge")
    stored_field(
        st.selectbox,
        "It grades the replies that the rules cannot. It need not be on the panel.",
        judge,
        save,
        key="judge",
        options=[*names, ""],
        format_func=lambda name: name or "No judge",
    )
    if not judge:
        html('<div class="problem advice">{}</div>', _WHY_A_JUDGE)


def _draw_co_author(context: PageContext) -> None:
    """Draw the choice of the co-author, with what it costs if that model has another use too."""
    settings = context.workspace.settings
    names = [name for name, one in settings.models.items() if model_setup.is_real(one)]
    nobody = "The stand-in, which follows rules" if settings.practice else "No co-author"

    def save(name: str) -> None:
        model_setup.set_co_author(context.workspace, context.actor, name or None)

    heading("The co-author")
    stored_field(
        st.selectbox,
        "It proposes clues, and drafts and hardens questions. It need not be on the panel.",
        settings.author.model if settings.author.model in names else "",
        save,
        key="co-author",
        options=[*names, ""],
        format_func=lambda name: name or nobody,
    )
    note("Choose your strongest model. It must call tools, and it is shown answers and trails.")
    for warning in model_setup.co_author_warnings(settings):
        html('<div class="problem advice">{}</div>', warning)


def _draw_new_model(context: PageContext) -> None:
    """Draw the form that adds a model. While there is no judge, it offers the model as one."""
    settings, state = context.workspace.settings, st.session_state
    heading("Add a model" if settings.models else "Add your first model")
    provider = st.selectbox("Provider", list(_PROVIDERS), format_func=_PROVIDERS.__getitem__)
    modes = model_setup.modes_of_provider(provider)
    # Each model that is added gives the fields new keys, and so their first values again.
    added = state.get("models_added", 0)
    form, lacks_judge = f"new model {added}", not settings.judge.model
    images_key, judge_key = f"{form} images {provider}", f"{form} judge {lacks_judge}"

    def add() -> None:
        name = model_setup.add_model(
            context.workspace,
            context.actor,
            provider,
            state[f"{form} name"],
            state[f"{form} address"] if provider == _OWN_SERVER else None,
            modes=tuple(mode for mode in modes if state[f"{form} {mode}"]),
            images=state[images_key],
            prices=_typed_prices(form),
            is_judge=state[judge_key],
        )
        set_state(models_added=added + 1)
        forget_test(f"model {name}")  # A model that was removed may have had this name.
        is_renamed = not state[f"{form} name"].strip().endswith(name)
        why = ", because another model has its name" if is_renamed else ""
        show_success(f"Added as {name}{why}. Press its Test button to see that it works.")

    with st.form(form, border=False):
        with st.container(horizontal=True):
            st.text_input("Model", key=f"{form} name", placeholder="Its name at the provider")
            if provider == _OWN_SERVER:
                example = "http://127.0.0.1:8080/v1"
                st.text_input("Server address", key=f"{form} address", placeholder=example)
            _draw_prices(form)
        note(_ABOUT_PRICES)
        st.checkbox("It takes images", provider != _OWN_SERVER, key=images_key)
        st.text(
            "On the panel, it tries every question (tick none if it only judges or co-authors):"
        )
        with st.container(horizontal=True):
            for mode in modes:
                st.checkbox(_MODES[mode], mode == "closed-book", key=f"{form} {mode}")
        st.checkbox("Make it the judge", lacks_judge, key=judge_key)
        if lacks_judge:
            note(_WHY_A_JUDGE)
        st.form_submit_button("Add the model", type="primary", on_click=run_action, args=[add])


def _draw_cap(context: PageContext) -> None:
    def save(text: str) -> None:
        if (cap := _read_dollars(text)) == 0:
            raise InputError("The cap must be more than 0. Leave it empty to have no cap.")
        configure(context.workspace, context.actor, spending_cap=cap)

    heading("Spending")
    stored_field(
        st.text_input,
        "Spending cap for one run over a set, in US dollars",
        _dollars_as_text(context.workspace.settings.spending_cap),
        save,
        key="cap",
        placeholder="No cap",
    )
