"""This module draws a question's trail as a diagram."""

import textwrap

import streamlit as st

from schemas.draft import Draft


def draw_trail(draft: Draft) -> None:
    """Draw the nodes and links. Hidden nodes are dashed; the answer and clues' links stand out."""
    in_clues = {part for clue in draft.clues for part in (clue.id, *clue.links)}
    lines = [
        'rankdir=LR; bgcolor="transparent"; nodesep=0.2; ranksep=0.3',
        'node [shape=box, fontname="sans-serif", fontsize=11, height=0.3, color="#7b8494"]',
        'edge [fontname="sans-serif", fontsize=10, fontcolor="#7b8494", arrowsize=0.6]',
    ]
    for node in draft.trail_nodes:
        label = f"{node.label} ({node.blur.label})" if node.blur else node.label
        fill = "#bfe3f5" if node.id == draft.answer_node else "#f0f2f6"
        style = "filled,rounded,dashed" if node.hidden else "filled,rounded"
        lines.append(
            f'"{node.id}" [label={_quoted(label)}, style="{style}", fillcolor="{fill}", '
            'fontcolor="#1c2330"]'
        )
    for link in draft.connections:
        edge_style = 'color="#2aa5c9", penwidth=2' if link.id in in_clues else 'color="#7b8494"'
        label = link.label or ("asked for" if link.object == draft.answer_node else "")
        lines.append(f'"{link.subject}" -> "{link.object}" [label={_quoted(label)}, {edge_style}]')
    st.graphviz_chart("digraph {\n" + "\n".join(lines) + "\n}")


def _quoted(text: str) -> str:
    """Return text as a quoted Graphviz label, wrapped to at most three short lines."""
    lines = textwrap.wrap(text.replace("\0", ""), 24, max_lines=3, placeholder="…")
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
