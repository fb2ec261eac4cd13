"""How a table comes in and goes out: a file, pasted cells or a sample, and the question before work is lost."""

from functools import partial

import streamlit as st

from mlui import text
from mlui.data import intake, requests
from mlui.data.messy import messy_file
from mlui.server import memory
from mlui.server.upload import Upload
from mlui.text import plain, say, t

# Streamlit's uploader has fixed English words, so ours are drawn in their place.
UPLOADER_WORDS = """<style>
[data-testid=stFileUploaderDropzone] button p, [data-testid=stFileUploaderDropzoneInstructions] span {{ font-size: 0; }}
[data-testid=stFileUploaderDropzone] button p::after {{ content: "{button}"; font-size: 0.875rem; }}
[data-testid=stFileUploaderDropzoneInstructions] span::after {{ content: "{hint}"; font-size: 0.875rem; }}
</style>"""


def send(name: str, content: bytes) -> None:
    requests.request("file", partial(intake.load, name=name, content=content))
    st.session_state["files_sent"] = st.session_state.get("files_sent", 0) + 1  # new widgets, which start empty
    memory.forget_sent_files()


def word_uploaders() -> None:
    st.html(UPLOADER_WORDS.format(button=text.of_page("data", "file.button"), hint=text.of_page("data", "file.hint")))


def choose_source(has_table: bool) -> None:
    """The ways in: a file, pasted cells or a sample. And the way out."""
    count = st.session_state.get("files_sent", 0)
    file_key, cells_key = f"file@{count}", f"cells@{count}"
    pasted = plain("pasted")

    def send_file() -> None:
        if file := st.session_state[file_key]:
            send(file.name, memory.take_bytes(file))

    def send_cells() -> None:
        send(pasted, st.session_state[cells_key].encode(errors="replace"))

    def send_sample() -> None:
        names = plain("messy.names").split(";")
        zones = plain("messy.zones").split(";")
        send(plain("messy.file"), messy_file(plain("messy.title"), names, zones, text.language()))

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=420, gap=None):
            word_uploaders()
            st.file_uploader(t("control.file"), key=file_key, on_change=send_file, label_visibility="collapsed")
        paste = st.popover(t("paste"), icon=":material/content_paste:", key=f"paste@{count}")
        with paste, st.form(f"form@{count}", border=False, width=440):
            st.text_area(t("control.cells"), key=cells_key, height=180)
            st.form_submit_button(t("paste.read"), key="read_cells", type="primary", on_click=send_cells)
        if has_table:
            remove = partial(requests.request, "file", lambda before: None)
            st.button(t("remove"), icon=":material/delete:", key="remove", on_click=remove)
        else:
            st.button(t("messy"), icon=":material/science:", key="messy", type="primary", on_click=send_sample)


def confirm(present: Upload, offer: requests.Offer) -> None:
    """Ask before a change that would lose work. Until the answer, all stays as it is."""
    cause = say(offer.upload.obstacle) if offer.upload.obstacle and offer.reason == "unusable" else ""
    with st.container(border=True):
        st.warning(f"{t(f'offer.{offer.reason}', new=offer.upload.name, file=present.name)} {cause}")
        with st.container(horizontal=True):
            answer = "offer.reset" if offer.reason == "reset" else "offer.file"
            st.button(t(f"{answer}.no"), key="decline", type="primary", on_click=requests.withdraw)
            st.button(t(f"{answer}.yes"), key="accept", on_click=requests.accept)
