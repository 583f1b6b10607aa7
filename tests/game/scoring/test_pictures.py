from dataclasses import replace

import numpy as np

from game.scoring.pictures import cluster_figure
from intent.output_files import save_figure
from tests.game.scoring.movers import grip, group, reach


def test_a_recovering_patient_is_drawn_moving_into_the_cluster():
    trials = [reach(100, number, lean_deg=lean) for number, lean in enumerate(np.linspace(30, 3, 10))]
    clusters, scores = cluster_figure(trials, group(range(8))).axes
    known, own = (np.asarray(dots.get_offsets()) for dots in clusters.collections)
    distances = np.linalg.norm(own - known.mean(axis=0), axis=1)
    assert (len(known), len(own)) == (24, 10)
    assert distances[0] > 2 * distances[-1]
    assert "trunk flexion" in clusters.get_xlabel()
    assert scores.lines[0].get_ydata()[0] < 5 < scores.lines[0].get_ydata()[-1]


def test_without_a_reference_the_first_repetitions_are_the_cluster_and_names_stay_text(tmp_path):
    trials = [replace(grip(number), task=r"$\close$ 手") for number in range(12)]
    trials[9].angles_deg[:] = np.nan
    figure = cluster_figure(trials)
    save_figure(figure, tmp_path / "clusters.png")
    assert [len(dots.get_offsets()) for dots in figure.axes[0].collections] == [6, 11]
    assert figure.axes[1].get_title("right") == "Control of the virtual hand"


def test_too_few_repetitions_give_a_sentence_in_place_of_clusters():
    assert "5 repetitions" in cluster_figure([grip()]).texts[0].get_text()
