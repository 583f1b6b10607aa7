"""`mirrorhand doctor`"""

from game.cli import options as shared
from intent.errors import UserError


def command(as_json: shared.JsonOption = False) -> None:
    """Check this computer, and say how to mend what is missing."""
    from dataclasses import asdict

    from game.checkup import check_computer
    from game.cli.printing import print_json

    findings = []
    for finding in check_computer():
        findings.append(finding)
        if not as_json:
            mark = "ok" if finding.ok else "MEND" if finding.needed else "note"
            print(f"{mark:5} {finding.subject:14} {finding.detail}", flush=True)
    lacking = [finding.subject.lower() for finding in findings if finding.needed and not finding.ok]
    if as_json:
        print_json({"ready": not lacking, "checks": [asdict(finding) for finding in findings]})
    if lacking:
        raise UserError(f"mirrorhand cannot run until this is mended: {', '.join(lacking)}.")
