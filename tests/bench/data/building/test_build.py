"""The table that is built, by the command, the call and a card."""

import hashlib
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bench
from bench.data import built_in
from predictors.context import CONTEXT_COLUMNS

BED = "{chromosome}\t{start}\t{end}"


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(st.floats(0.1, 0.8), st.integers(0, 99), st.sampled_from([11, 41, 301]))
def test_matching_keeps_as_many_pairs_as_can_be_made(world, listed, unaudited, share, seed, length):
    sites = world.candidates.sample(frac=share, random_state=seed)
    table = bench.build(listed(sites, BED), **world.reference, seed=seed, length=length)

    half = length // 2
    padded = {name: "N" * half + text + "N" * half for name, text in world.sequences.items()}
    cut = [padded[row.transcript][row.position - 1 :][:length] for row in table.itertuples()]
    assert table["sequence"].str.replace("U", "T").tolist() == cut
    assert table["id"].tolist() == (table["transcript"] + ":" + table["position"].map(str)).tolist()

    known = world.candidates.assign(
        label=world.candidates.index.isin(sites.index), position=world.candidates["position"] + 1
    )
    kept = known.merge(table[["transcript", "position", "label"]].astype({"label": bool}))
    assert len(kept) == len(table) == table["id"].nunique()
    offered, drawn = (
        pd.crosstab([rows["transcript"], rows["motif"]], rows["label"]) for rows in (known, kept)
    )
    pairs = offered.min(axis=1)
    assert drawn[True].to_dict() == drawn[False].to_dict() == pairs[pairs > 0].to_dict()


def test_the_command_writes_what_the_other_commands_read(world, listed, command):
    path = listed(world.sites, BED)
    arguments = ["build", path, "--genome", world.genome, "--gtf", world.gtf]
    status, text, notes = command(*arguments, "--test-chromosomes", "2")
    table = pd.read_csv(io.StringIO(text))
    assert status == 0
    assert "The audit finds no problems." in notes
    assert list(table) == [
        *("id", "sequence", "label", "part", "transcript", "gene", "position", "chromosome"),
        *CONTEXT_COLUMNS,
    ]
    assert ((table["part"] == "test") == (table["chromosome"] == "chr2")).all()
    assert (table["to_5prime_end"] == table["position"] - 1).all()

    assert command(*arguments, "--output", "mine.csv")[0] == 0
    dataset = bench.load_dataset("mine.csv")
    assert dataset.has_context
    assert dataset.genes.tolist() == table["gene"].tolist()
    for wrong, cause in [
        (["--output", path], "overwrite an input"),
        (["--output", "mine.bed"], "cannot write a .bed"),
        (["--length", "100"], "must be odd"),
        (["--test-chromosomes", "chr9"], "no chromosome 'chr9'"),
        (["--test-chromosomes", "1,2"], "every window"),
    ]:
        status, _, message = command(*arguments, *wrong)
        assert (status, cause in message) == (2, True)


def test_the_account_explains_why_rows_and_sites_differ(world, listed, unaudited, capsys):
    bench.build(listed(world.sites, BED), **world.reference)
    assert "That makes" not in capsys.readouterr().err
    bench.build(listed(pd.concat([world.sites] * 2), BED), **world.reference)
    err = capsys.readouterr().err
    assert f" {2 * len(world.sites)} placed as sites\nThat makes {len(world.sites)} sites" in err


def test_overlapping_windows_of_one_gene_are_no_leak(world, listed, add_card):
    table = bench.build(listed(world.sites, BED), **world.reference, negatives="all")
    assert bench.audit(table).set_index("check")["value"]["near-overlap"] == 0
    geneless = table.drop(columns=["gene", "transcript"])
    assert bench.audit(geneless).set_index("check")["problem"]["near-overlap"]


@pytest.fixture
def recipe(world, listed, add_card, tmp_path):
    """The card `first`, whose negatives avoid the sites of `second`."""

    def file(folder, name, content):
        (tmp_path / "mirror" / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / "mirror" / folder / name).write_bytes(content)
        return f'name = "{name}"\nsha256 = "{hashlib.sha256(content).hexdigest()}"\nurls = []\n'

    about = 'species = "x"\ncredit = "y"\n'
    (tmp_path / "cards/references").mkdir()
    (tmp_path / "cards/references/toy.toml").write_text(
        f"{about}[transcripts]\n{file('toy', 'rna.fa', world.transcripts.read_bytes())}"
        f"[annotation]\n{file('toy', 'genes.gtf', world.gtf.read_bytes())}"
    )
    for name, sites in (("first", world.sites), ("second", world.candidates[1::2])):
        (tmp_path / f"cards/{name}.toml").write_text(
            f'{about}length = 21\ncounts = {{}}\n[recipe]\nreference = "toy"\nsites = ["{name}"]\n'
            'negatives = "matched"\nnot_negatives = ["second"]\ntest_chromosomes = ["chr2"]\n'
            f"max_training_pairs = 5\n[[files]]\n"
            + file(name, "sites.bed", listed(sites, BED).read_bytes())
        )
    return tmp_path / "cards/first.toml"


def test_a_recipe_avoids_other_lists_and_limits_its_training_pairs(world, recipe):
    windows = bench.load_dataset("first").windows
    assert windows.query("part == 'train'")["label"].value_counts().tolist() == [5, 5]
    assert set(windows.query("part == 'test'")["chromosome"]) == {"chr2"}
    avoided = world.candidates[1::2].eval("position = position + 1")
    assert windows.query("label == 0").merge(avoided, on=["transcript", "position"]).empty
    assert set(bench.download("first")["dataset"]) == {"toy", "first", "second"}


def test_a_recipe_is_built_again_only_when_it_must_be(recipe, tmp_path, capsys, monkeypatch):
    def load():
        checksum = bench.load_dataset("first").checksum
        return checksum, "building first" in capsys.readouterr().err

    checksum, was_built = load()
    assert (was_built, load()) == (True, (checksum, False))
    [kept] = tmp_path.glob("cache/first/built/*")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert load() == (checksum, True)
    monkeypatch.setattr(built_in, "BUILDER", built_in.BUILDER[:1])
    assert load() == (checksum, True)
    recipe.write_text(recipe.read_text().replace("pairs = 5", "pairs = 4"))
    assert load()[0] != checksum


def test_an_unwritable_cache_does_not_stop_a_recipe(recipe, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert bench.load_dataset("first").length == 21


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("length", "lenght"),
        ("not_negatives", "not_negative"),
        ("urls", "url"),
        ("[recipe", "[recipes"),
    ],
)
def test_a_misspelt_key_on_a_card_is_refused(recipe, right, wrong):
    recipe.write_text(recipe.read_text().replace(right, wrong))
    with pytest.raises(bench.InputError, match=f"Did you mean {right.strip('[')}"):
        bench.load_dataset("first")
