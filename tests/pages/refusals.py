"""Tell which message a page gave as its reason for stopping."""

import re
from functools import cache

from mlcore.notes import messages
from mlui.text import with_shared

STOP_ICON = ":material/info:"  # of `page.stop`, and of an InputError that ends a page


@cache
def patterns(page, language):
    """Each message's key, and a pattern for its sentence. The wordiest come first, since they say the most."""
    entries = [*messages().items(), *with_shared(page).items()]
    wordings = [(key, re.split(r"\{[^{}]*\}", entry[language])) for key, entry in entries]
    wordings.sort(key=lambda wording: -len("".join(wording[1])))
    return [(key, ".*".join(map(re.escape, parts))) for key, parts in wordings if any(parts)]


def key_of(sentence, run):
    """The key of the message that `sentence` was written from; the sentence itself if there is none."""
    matches = (key for key, pattern in patterns(run.page, run.language) if re.fullmatch(pattern, sentence, re.DOTALL))
    return next(matches, sentence)


def refusal_of(app):
    """The key of the message with which the page stopped, or None if it ran to its end."""
    stops = [warning.value for warning in app.warning if warning.icon == STOP_ICON]
    return key_of(stops[0], app.session_state["run"]) if stops else None
