"""Judgements in words and tables. They are evidence about figures, and accuse nobody."""

from collections import Counter
from collections.abc import Sequence, Sized

from bench.report.comparison import Row
from bench.report.document import ABSENT, Block, Heading, Notes, Paragraph, Table
from bench.report.leaderboard import copies, evaluation
from bench.reproduction.arithmetic import IMPOSSIBLE, NOT_CHECKED, POSSIBLE
from bench.reproduction.figures import NAMES
from bench.reproduction.tables import TITLES, figure, quoted_figure
from bench.reproduction.verdicts import NOT_REPRODUCED, NOT_RUN, ONLY_WHOLE_SET, VERDICTS, Judgement
from bench.text import counted, listing

METHOD = (
    "A claim is what a paper reports for one method on one dataset. Quoted figures are the "
    "paper's, and all others are our runs at seed 0.",
    "The arithmetic is possible if some confusion matrix, a count of the right and wrong calls in "
    "each class, gives all the quoted figures on that test set.",
    "A figure's tolerance is its rounding plus one standard error, the amount by which it would "
    "typically differ on another test set of that size. A figure is reproduced if ours lies "
    "within the tolerance on either side, and a claim is reproduced if all its figures are.",
    "A run reaches a claim if none of its figures is more than the tolerance below. A control is "
    "a predictor that sees one shortcut only, such as the central 5-mer, and a baseline is "
    "another method that we ran on the same data.",
    "Whole-set fitting learns features from the labels of all windows, the tested ones too. A "
    "claim that it reaches is consistent with that mistake, and this does not show that it was "
    "made.",
)


def tally(judgements: Sequence[Judgement]) -> str:
    verdicts = Counter(one.verdict for one in judgements)
    sums = Counter(one.claim.arithmetic.verdict for one in judgements)
    by_control = sum(bool(one.reaching(one.controls)) for one in judgements)
    sentences = [f"This page judges {counted(len(judgements), 'claim')}."]
    if set(verdicts) != {NOT_RUN}:
        sentences.append(f"By our reruns, {_counts(verdicts, VERDICTS)}.")
    sentences += [
        f"A control reaches {counted(by_control, 'claim') if by_control else 'no claim'}.",
        f"As to the arithmetic, {_counts(sums, (POSSIBLE, IMPOSSIBLE, NOT_CHECKED))}.",
    ]
    return " ".join(sentences)


def claim_table(judgements: Sequence[Judgement]) -> Table:
    header = ["Dataset", "Method", "Arithmetic", "Our rerun", "Controls that reach it"]
    header += ["Baselines that reach it", "Reach it only with whole-set fitting"]
    rows = [
        [
            one.claim.split.dataset.name,
            one.claim.method,
            one.claim.arithmetic.verdict,
            one.verdict,
            _names(one.reaching(one.controls), one.controls),
            f"{len(one.reaching(one.baselines))} of {len(one.baselines)}",
            _names(one.reached_only_by_whole_set, one.whole_set),
        ]
        for one in judgements
    ]
    return Table(header, rows)


def figure_table(judgements: Sequence[Judgement]) -> Table:
    header = ["Dataset", "Method", "Metric", "Quoted", "Ours", "Whole-set", "Tolerance"]
    rows = [
        [
            one.claim.split.dataset.name,
            one.claim.method,
            TITLES[metric],
            quoted_figure(one.claim, metric),
            figure(metric, one.ours.get(metric)),
            figure(metric, one.ours_whole_set.get(metric)),
            figure(metric, one.claim.tolerance(metric)),
            _figure_verdict(one, metric),
            one.claim.source,
        ]
        for one in judgements
        for metric in one.claim.figures
    ]
    return Table([*header, "Verdict", "Source"], rows)


def section(judged: Judgement) -> list[Block]:
    """All the evidence on one claim."""
    claim, about = judged.claim, judged.claim.split.description
    setting = [evaluation(about)]
    setting += ["The data is simulated."] * about["simulated"]
    setting += [f"Source of the figures: {claim.source}."] * bool(claim.source)
    findings = [
        f"Arithmetic: {claim.arithmetic.verdict}. {claim.arithmetic.reason}",
        f"Our rerun: {_rerun(judged)}",
        f"Controls: {_controls(judged)}",
        f"Baselines: {_baselines(judged)}",
        f"Whole-set fitting: {_whole_set(judged)}",
    ]
    if about["tested_also_in_training"]:
        findings.append(copies(about))
    findings += [f"The dataset: {remark}" for remark in (*about["notes"], *about["defects"])]
    return [Heading(claim.title), Paragraph(" ".join(setting)), Notes(findings), _runs(judged)]


def _rerun(judged: Judgement) -> str:
    claim = judged.claim
    if not claim.run.predictor:
        return "not run, because the claim names no predictor of ours."
    if judged.verdict == NOT_RUN:
        return f"not run, because {claim.run.predictor} failed or is not installed."
    each = [f"{NAMES[metric]} {_figure_verdict(judged, metric)}" for metric in claim.figures]
    return f"{judged.verdict}, with {claim.run.predictor} ({'; '.join(each)})."


def _controls(judged: Judgement) -> str:
    if reaching := judged.reaching(judged.controls):
        return (
            f"the claim is reached by {listing(reaching)}. On this dataset, such figures do not "
            "show that a method has learned more than that shortcut."
        )
    return "none reaches the claim." if judged.controls else "none was run."


def _baselines(judged: Judgement) -> str:
    metric = judged.claim.performance[0]
    values = {
        name: row[metric] for name, row in judged.baselines.items() if row[metric] is not None
    }
    if not values:
        return "none was run."
    best = max(values, key=values.__getitem__)
    reaching = judged.reaching(judged.baselines)
    return (
        f"we ran {len(values)}, and the claim is reached by {listing(reaching) or 'none'}. The "
        f"highest {TITLES[metric]} of a baseline is {best}'s {figure(metric, values[best])}, "
        f"against the quoted {quoted_figure(judged.claim, metric)}."
    )


def _whole_set(judged: Judgement) -> str:
    if not judged.whole_set:
        return "not tried, because none of the predictors that ran can be fitted that way."
    if only := judged.reached_only_by_whole_set:
        return (
            f"the claim is reached by {listing(only)} with it, and not without it. A better "
            "method could give the same figures, so ask how the features were fitted."
        )
    if any(judged.reaches(fair) for fair, _ in judged.whole_set.values()):
        return "it is not needed to reach the claim."
    return f"even with it, the claim is not reached by {listing(list(judged.whole_set))}."


def _runs(judged: Judgement) -> Table:
    claim, metrics = judged.claim, judged.claim.performance
    runs = {f"{claim.run.predictor}, our rerun": judged.ours} if judged.ours else {}
    runs |= judged.baselines | judged.controls
    runs |= {f"{name}, whole-set": leaked for name, (_, leaked) in judged.whole_set.items()}

    def tolerance(metric: str) -> str:
        return figure(metric, claim.tolerance(metric)) + " (set)" * (metric in claim.own_tolerances)

    def cells(row: Row) -> list[str]:
        missed = [NAMES[metric] for metric in judged.missed(row)]
        reaches = f"no, short in {listing(missed)}" if missed else "yes"
        return [row["protocol"], *(figure(metric, row[metric]) for metric in metrics), reaches]

    rows = [
        [f"{claim.method}, quoted", "", *(quoted_figure(claim, metric) for metric in metrics), ""],
        ["Tolerance", "", *map(tolerance, metrics), ""],
        *([name, *cells(row)] for name, row in runs.items()),
    ]
    return Table(["Entry", "Protocol", *map(TITLES.__getitem__, metrics), "Reaches it"], rows)


def _figure_verdict(judged: Judgement, metric: str) -> str:
    claim, verdict = judged.claim, judged.verdict_on(metric)
    if verdict == NOT_REPRODUCED and claim.is_reached(metric, judged.ours[metric]):
        return f"{verdict}, as ours is higher"
    if verdict == ONLY_WHOLE_SET and not claim.matches(metric, judged.ours_whole_set[metric]):
        return f"{verdict}, which overshoots it"
    return verdict


def _counts(counts: Counter[str], order: Sequence[str]) -> str:
    found = [(counts[verdict], verdict) for verdict in order if counts[verdict]]
    return listing([f"{n} {'is' if n == 1 else 'are'} {verdict}" for n, verdict in found])


def _names(names: list[str], tried: Sized) -> str:
    return ", ".join(names) or ("none" if tried else ABSENT)
