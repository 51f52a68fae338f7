"""Help for whatever has the focus. The keys come from its bindings, so they cannot go out of date."""

import inspect

from textual.screen import Screen


def help_for(screen: Screen[object]) -> str:
    focused = screen.focused.ancestors_with_self if screen.focused else [screen]
    # Our own widgets describe themselves in their docstrings.
    about = [
        type(node).__doc__
        for node in focused
        if type(node).__module__.startswith(__package__ or "") and node is not screen.app
    ]
    paragraphs = [" ".join(inspect.cleandoc(text).split()) for text in about if text]
    keys: dict[str, list[str]] = {}
    for node in [*focused, screen.app]:
        for owner in type(node).__mro__:
            for binding in vars(owner).get("BINDINGS", []) if owner.__module__.startswith(__package__ or "") else []:
                shown = screen.app.get_key_display(binding)
                if binding.description and not any(shown in taken for taken in keys.values()):
                    keys.setdefault(binding.description, []).append(shown)
    lines = [f"{', '.join(names):>8}  {description}" for description, names in keys.items()]
    return "\n\n".join([*paragraphs[:2], "\n".join([*lines, f"{'tab':>8}  Next pane"])])
