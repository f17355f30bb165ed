"""This module holds Backtrail's mark, a trail that turns back, for the app and the login pages."""

from urllib.parse import quote

from markupsafe import Markup

from app.widgets.text import asset

_MARK = f"data:image/svg+xml,{quote(asset('mark.svg').strip())}"
ICON_LINK = Markup('<link rel="icon" href="{}">').format(_MARK)
"""The tag that makes the mark the icon of the browser's tab."""
BRAND_STYLE = f""".brand {{ display: flex; align-items: center; gap: 0.45em; }}
.brand::before {{ content: ""; flex: none; width: 1.4em; height: 1.4em; background: url({_MARK}); }}
"""
"""The style that puts the mark before the text of an element of the class `brand`."""
