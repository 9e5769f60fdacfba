"""The page as a visitor meets it. One server and one browser serve all the tests."""

import io
import shutil
import socket
import textwrap
from threading import Thread

import pandas as pd
import pytest
import uvicorn

import bench
from bench.web import submission
from bench.web.app import create_app
from bench.web.view import ROWS

pytestmark = pytest.mark.browser

HOSTILE = "<img/src=x/onerror=alert(1)></textarea>&x=1#"
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def address(training, tmp_path_factory):
    app = create_app(out=tmp_path_factory.mktemp("results"))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser(address):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """At the form. Whatever the test does, nothing may be loaded from elsewhere."""
    page, requested = browser.new_page(base_url=address), []
    page.set_default_timeout(60_000)
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/")
    yield page
    page.close()
    assert all(url.startswith((address, "data:")) for url in requested)


def follow(page, selector):
    with page.expect_navigation():
        page.click(selector)
    page.wait_for_selector("h1:not(:text-is('Working'))")
    page.wait_for_load_state()


def fill(page, text="", organism="human", **files):
    page.select_option("[name=organism]", organism)
    page.fill("textarea", text)
    for field, content in files.items():
        file = {"name": f"my-{field}.txt", "mimeType": "text/plain", "buffer": content.encode()}
        page.set_input_files(f"[name={field}]", file)


def scan(page, *arguments, **files):
    fill(page, *arguments, **files)
    follow(page, "button")


def column(page, heading):
    headings = [text.strip(" ↑↓") for text in page.locator("th").all_inner_texts()]
    return page.locator(f"td:nth-child({headings.index(heading) + 1})").all_inner_texts()


def positions(page):
    return [int(text.strip("*").replace(",", "")) for text in column(page, "Position")]


def fasta(sequences):
    return "".join(f">{name}\n{letters}\n" for name, letters in sequences.items())


def from_python(model, text, **options):
    """Best first."""
    sites = bench.scan(model, io.StringIO(text), **options)
    return sites.sort_values(["specificity", "score"], ascending=False, kind="stable")


def is_drawn(page):
    return page.evaluate(
        "document.images.length && [...document.images].every(i => i.naturalWidth)"
    )


def test_a_first_visit_has_an_introduction_and_an_example(page, human):
    assert "N6-methyladenosine" in page.inner_text("main")
    assert page.input_value("[name=organism]") == ""
    follow(page, "text=Fill in an example")
    sites = from_python(human, page.input_value("textarea"))
    follow(page, "button")
    assert page.locator(".track .pin").count() == len(sites) > 10
    assert set(sites["context"]) == {"mrna"}


def test_a_pasted_mrna_leads_to_its_calls_and_a_substitution_map(page, human, mrnas):
    sites = from_python(human, text := fasta({"mine": mrnas["tx1"]}))
    calls = sites.query("call == 1")
    scan(page, text)
    assert page.inner_text("h1") == f"{len(calls)} sites called in mine"
    assert "human model" in page.inner_text(".model") and page.locator(".warning").count() == 0
    assert positions(page) == calls["position"].tolist()
    assert page.locator(".sequence .called").all_inner_texts() == ["A"] * len(calls)
    assert page.locator(".track .called").count() == len(calls)
    assert page.locator(".track .pin").count() == len(sites)
    scrolled = "e => getComputedStyle(e).overflowY == 'auto' && e.scrollHeight > e.clientHeight"
    assert not page.evaluate(f"[...document.querySelectorAll('main *')].some({scrolled})")
    with page.expect_download() as download:
        page.click("text=Download all")
    saved = pd.read_csv(download.value.path(), sep="\t")
    assert saved["score"].tolist() == sites.sort_index()["score"].tolist()

    last = calls.sort_index().iloc[-1]
    follow(page, ".track .called circle >> nth=-1")
    assert page.inner_text("h1") == f"Position {last['position']:,} of mine is called"
    assert float(page.inner_text("#score")) == last["score"] and is_drawn(page)


def test_the_largest_change_is_what_scanning_the_changed_sequence_gives(page, human, mrnas):
    letters = mrnas["tx1"]
    scan(page, letters)
    site = positions(page)[0]
    follow(page, "tbody a")
    at, new = positions(page)[0], column(page, "Base")[0][-1]
    changed = from_python(human, letters[: at - 1] + new + letters[at:]).set_index("position")
    assert column(page, "New score")[0] == f"{changed['score'][site]:.4f}"


def test_the_form_asks_for_the_organism_and_offers_nothing_unfit(page):
    assert page.locator("select:visible, input[type=number]:visible").count() == 1
    page.click("summary")
    offered = page.locator("details option").evaluate_all("all => all.map(one => one.value)")
    assert {"A101", "glori", "m6age"} <= set(offered)
    unfit = ("control", "dao-", "M41", "H41", "A25", "clsm6a-brain", "clsm6a-liver", "demo")
    assert not [name for name in offered if name.startswith(unfit)]


def test_text_as_people_copy_it_gives_the_same_calls(page, human, mrnas):
    letters = mrnas["tx1"]
    expected = from_python(human, letters).query("call == 1")["position"].tolist()
    numbered = "\n".join(
        f"{start + 1:9} {' '.join(textwrap.wrap(letters[start : start + 60].lower(), 10))}"
        for start in range(0, len(letters), 60)
    )
    for text in (
        *(textwrap.fill(letters, width) for width in (40, 65, 150)),
        f"{letters[:17]}\n{textwrap.fill(letters[17:], 70)}",
        numbered,
        f"LOCUS       NM_1   600 bp    mRNA\nFEATURES\nORIGIN\n{numbered}\n//",
        f">G1|T1\n{letters}\n>G2|T2\nSequence unavailable",
    ):
        page.goto("/")
        scan(page, text)
        assert positions(page) == expected
    assert "G2|T2" in page.inner_text(".warning")


def test_a_gene_name_and_an_empty_form_are_told_what_to_do(page):
    scan(page, "MYC")
    assert "looks like a gene's name" in page.inner_text("[role=alert]")
    scan(page, "")
    assert "Paste a sequence" in page.inner_text("[role=alert]")


def test_any_of_many_transcripts_can_be_reached(page, human, mrnas):
    sites = from_python(human, fasta(mrnas))
    scan(page, file=fasta(mrnas))
    assert page.inner_text("h1") == f"{sites['call'].sum():,} sites called in 1,173 transcripts"
    assert page.evaluate("document.body.scrollHeight") < 3000 and is_drawn(page)
    assert column(page, "Transcript") == sites["transcript"][:ROWS].tolist()
    follow(page, "text=Next")
    assert positions(page) == sites["position"][ROWS : 2 * ROWS].tolist()

    follow(page, "text=Transcripts (1,173)")
    assert column(page, "Calls")[0] == str(sites.groupby("transcript")["call"].sum().max())
    follow(page, "th >> text=Transcript")
    follow(page, "a:text-is('Last')")
    assert column(page, "Transcript") == sorted(mrnas)[-(1173 % ROWS) :]
    follow(page, "th >> text=Transcript")
    assert column(page, "Transcript")[0] == max(mrnas)

    page.fill("[name=search]", "TX1173")
    follow(page, "button:text('Search')")
    assert column(page, "Transcript") == ["tx1173"]
    follow(page, "tbody a")
    own = sites.query("transcript == 'tx1173' and call == 1")
    assert positions(page) == own["position"].tolist()


def test_threshold_and_organism_can_be_changed_on_a_result(page, human, mrnas):
    scan(page, mrnas["tx1"])
    before = positions(page)
    page.fill("[name=specificity]", "60")
    follow(page, "text=Update")
    calls = from_python(human, mrnas["tx1"], specificity=0.6).query("call == 1")
    assert before != positions(page) == calls["position"][:ROWS].tolist()
    for organism, words in (("mouse", "carries over to rodents"), ("arabidopsis", "ram-npps")):
        page.select_option("[name=organism]", organism)
        follow(page, "text=Update")
        assert f"Organism: {organism.capitalize()}" in page.inner_text(".model")
        assert words in page.inner_text(".model")
    assert page.input_value("[name=specificity]") == "60"


def test_uploads_survive_an_error_and_an_annotation_gives_exons(page, mrnas, gtf):
    scan(page, "MYC", "mouse", file=fasta({"tx1": mrnas["tx1"]}), annotation=gtf)
    assert "my-file.txt" in page.inner_text("[role=alert]")
    page.fill("textarea", "")
    follow(page, "button")
    assert "Mouse" in page.inner_text(".model")
    on_genome = [at + 1000 * (at > 200) for at in positions(page)]
    assert column(page, "On the genome") == [f"chr1:{at:,} (+)" for at in on_genome]
    track, coding = (page.locator(f".track .{part}").bounding_box() for part in ("utr", "cds"))
    drawn = [600 * size / track["width"] for size in (coding["x"] - track["x"], coding["width"])]
    assert drawn == pytest.approx([40, 366], abs=0.5)
    assert page.get_attribute(".junction", "x1") == "33.333%"


def test_an_oversized_upload_keeps_the_choices(page, monkeypatch):
    monkeypatch.setattr(submission, "MOST_SENT", 10**5)
    page.click("summary")
    page.fill("[name=specificity]", "95")
    scan(page, "", "rat", file="A" * 3 * 10**6)
    assert "larger than the limit" in page.inner_text("[role=alert]")
    assert page.input_value("[name=organism]") == "rat"
    assert page.input_value("[name=specificity]") == "95"


def test_nothing_waits_behind_a_training_and_a_forced_scan_is_marked(page, training, mrnas):
    training.clear()
    try:
        fill(page, mrnas["tx1"], "yeast")
        page.click("button")
        assert "being trained" in page.inner_text("[role=status]")
        waiting = page.url
        page.goto("/")
        scan(page, ">p\nMEEPQSDPSVEPPLSQ", "yeast")
        assert "protein" in page.inner_text("[role=alert]")
        scan(page, mrnas["tx1"])
        assert "called" in page.inner_text("h1")
    finally:
        training.set()
    page.goto(waiting)
    refusal = page.inner_text("[role=alert]")
    assert "little better than chance" in refusal and "--" not in refusal
    page.check("[name=force]")
    follow(page, "text=Update")
    assert "was forced" in page.inner_text(".warning") and page.title().startswith("Forced")


def test_names_stay_text(page, mrnas):
    scan(page, text := f">{HOSTILE}\nMEEPQSDPSVEPPLSQ")
    assert page.input_value("textarea") == text
    scan(page, fasta({HOSTILE: mrnas["tx1"], "other": "CCCCC"}))
    follow(page, "tbody a")
    assert page.inner_text("h1").endswith(HOSTILE) and page.locator("img").count() == 0


def test_unknown_and_expired_addresses_get_pages(page):
    for path, words in (("/nowhere", "no page at this address"), ("/scan/old", "has expired")):
        assert page.goto(path).status == 404 and words in page.inner_text("[role=alert]")


def test_the_leaderboards_explain_themselves_and_hold_the_reproduction_report(page):
    follow(page, "text=Leaderboards")
    assert "A dataset is" in page.inner_text("main")
    assert "Mosaic is our own" in page.inner_text("main")
    follow(page, "text=All metrics, figures and notes")
    assert is_drawn(page)
    follow(page, "text=Reproduction report")
    assert "m6AGE" in page.inner_text("main") and is_drawn(page)


def test_a_phone_can_read_the_sequence_and_keeps_the_names_of_rows(page, mrnas):
    def stays_in_view(table, cell):
        table = page.locator(table).first
        assert table.evaluate("table => { table.scrollLeft = 999; return table.scrollLeft }") > 0
        box = table.locator(cell).first.bounding_box()
        fits = page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        return fits and 0 <= box["x"] <= PHONE["width"] - box["width"]

    page.set_viewport_size(PHONE)
    scan(page, fasta({"a" * 80: mrnas["tx1"], "b": mrnas["tx2"]}))
    assert stays_in_view("table", "td")
    follow(page, "tbody a:text('aaa')")
    assert page.locator(".sequence a").first.bounding_box()["height"] >= 16
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.goto("/leaderboards")
    assert stays_in_view("table.ranked", "td:nth-child(2)")
