"""Write the target column as a code, which `mdlgui decode` recovers from the inputs."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from mdlgui.cli.options import add_experiment_options, experiment_from
from mdlgui.cli.progress import progress
from mdlgui.engine.analysis.messages import encode
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.messages import Decoded, Encoded, encode_prequential
from mdlgui.engine.coding.preamble import target_column
from mdlgui.engine.coding.sender import CODES, Sender
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.experiment import SERIOUS_MENDS
from mdlgui.engine.models import family_named
from mdlgui.engine.run.assessing import assess
from mdlgui.engine.run.candidates import Candidate, describe, swept
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study, prepare
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.atomic import check_writable
from mdlgui.files.code_file import file_bytes, rival_bytes, save_code
from mdlgui.files.sources import load_tables

CRITERION = {"two-part": "mdl", "prequential": "prequential"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder of IDX files, or builtin:NAME")
    parser.add_argument("-o", "--output", metavar=f"F{CODE_SUFFIX}", type=Path, required=True)
    parser.add_argument("--code", type=str.lower, choices=CODES, default=CODES[0], help="default: two-part")
    parser.add_argument(
        "--shortest",
        action="store_true",
        help="round the weights as far as pays, even if that changes the model",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    add_experiment_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output.resolve() == Path(arguments.data).resolve():
        raise InputError(f"{arguments.output} is the data itself. Give the code another name.")
    check_writable(arguments.output)
    # The code's length does the choosing, so no row is held out for validation.
    experiment = replace(
        experiment_from(arguments), cv="none", repeats=1, sample_splits=None, nested=None, criteria=("cv",)
    )
    if experiment.counts or experiment.mark_gaps:
        raise InputError("A code holds the file's rows as they are. Leave out --counts and --mark-gaps.")
    experiment = replace(experiment, declined=SERIOUS_MENDS)  # whatever helps to send the column is fair
    with progress() as monitor:
        study = prepare(experiment, *load_tables(experiment, monitor))
        candidate, encoded = _shortest(study, arguments.code, not arguments.shortest, monitor)
        rivals = rival_bytes(
            Decoded(study.data.target, target_column(study.data), study.data.file_classes), monitor
        )
    content = file_bytes(encoded)
    save_code(arguments.output, content)
    summary = {
        "code": arguments.code,
        "model": candidate.family,
        "params": candidate.params,
        "rows": study.data.rows,
        "bits": encoded.total,
        "model_bits": encoded.model_bits,
        "data_bits": encoded.data_bits,
        "parts": encoded.parts,
        "uniform_bits": encoded.uniform_bits,
        "no_model_bits": encoded.no_model_bits,
        "file_bytes": len(content),
        "gzip_bytes": rivals["gzip"],
        "xz_bytes": rivals["xz"],
        "warnings": list(map(str, study.warnings)),
    }
    print(
        json.dumps(summary, indent=1, allow_nan=False)
        if arguments.json
        else _text(study, candidate, summary, arguments.output)
    )
    return 0


def _shortest(study: Study, code: str, faithful: bool, monitor: Monitor) -> tuple[Candidate, Encoded]:
    if code == "prequential" and len(study.candidates) == 1:
        (candidate,) = study.candidates
        sender = Sender(study.experiment, study.data)
        return candidate, encode_prequential(
            sender, family_named(candidate.family), candidate.params, monitor
        )
    results, index, name = evaluate(study, monitor.part(0, 0.5)), 0, CRITERION[code]
    if len(study.candidates) > 1:
        results = assess(results, monitor.part(0.5, 0.8), requested=[name])
        if name not in results.choice and isinstance(first := results.assessments[name][0], Unavailable):
            raise InputError(first.reason)
        index = results.choice[name]
    encoded = encode(results, index, code, monitor=monitor.part(0.8, 1, "encoding"), faithful=faithful)
    return study.candidates[index], encoded


def _text(study: Study, candidate: Candidate, summary: dict[str, Any], path: Path) -> str:
    assert study.experiment.models
    model = describe(candidate, list(swept(study.experiment.models[candidate.entry])), with_family=True)
    among = f", the shortest of {len(study.candidates):,} candidates" if len(study.candidates) > 1 else ""
    bits = {**summary["parts"], "total": summary["bits"], "with no model": summary["no_model_bits"]}
    return "\n".join(
        [
            *(f"Note: {warning}" for warning in study.warnings),
            f"A {summary['code']} code for '{study.data.target}' under {model}{among}.",
            *(f"  {name:14}{value:14,.1f} bits" for name, value in bits.items()),
            f"{path} has {summary['file_bytes']:,} bytes with its header. "
            f"gzip needs {summary['gzip_bytes']:,} for these targets, and xz {summary['xz_bytes']:,}.",
        ]
    )
