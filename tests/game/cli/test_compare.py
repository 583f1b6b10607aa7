import csv

import pytest

from game.scoring.trial_files import write_trials
from tests.game.scoring.movers import group


@pytest.mark.parametrize("options", [[], ["--method", "paper"]])
def test_both_methods_write_the_cells_and_the_heat_map(mirrorhand, tmp_path, options):
    write_trials(group(range(12)), tmp_path / "controls.csv")
    write_trials(group(range(20, 26), lean_deg=25.0), tmp_path / "others.csv")
    mirrorhand("compare", "controls.csv", "others.csv", "-o", "cells.csv", *options)
    with (tmp_path / "cells.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:5] == ["task", "joint", "distance_from_chance", "p_value", "flagged"]
    assert [row["flagged"] for row in rows] == ["true", "false", "false", "false"]
    assert bool(rows[0]["adjusted_p_value"]) == bool(rows[0]["effect_size"]) == (not options)
    assert (tmp_path / "cells-heat-map.png").read_bytes().startswith(b"\x89PNG")
