import numpy as np
import pytest

import rte_mln
from rte_mln.evaluation.calibration import threshold_for

THINGS = "kettle lamp sofa heater mirror blender drill tent stove radio".split()


def labelled(claim, label):
    sources = (f"The {thing} can be returned for 45 days." for thing in THINGS)
    return [
        {"answer": claim.format(thing), "sources": [source], "label": label}
        for thing, source in zip(THINGS, sources, strict=True)
    ]


def test_a_users_own_wording_comes_to_pass_and_a_wrong_figure_still_fails(cli, log, tmp_path):
    rows = labelled("Customers get 45 days to bring back their {}.", "supported")
    rows += labelled("The {} can be returned for 90 days.", "unsupported")
    found = cli("calibrate", log(rows), "-m", "full", "-o", tmp_path / "my.model", "--json")
    assert found["after"]["false_alarms"] < found["before"]["false_alarms"]
    assert found["after"]["roc_auc"] >= found["before"]["roc_auc"] - 0.01
    model, source = rte_mln.load(tmp_path / "my.model"), "The desk can be returned for 45 days."
    assert model.threshold == found["threshold"]
    assert model.check(source, source).entails
    assert not model.check("The desk can be returned for 60 days.", source).entails


def test_labels_that_teach_nothing_move_no_rule(full, log):
    rows = labelled("The {} can be returned for 45 days.", True)
    rows += labelled("The {} can be returned for 90 days.", False)
    adapted = rte_mln.calibrate(log(rows), full)
    assert (adapted.to_dict()["moved"], adapted.model.threshold) == ("nothing", full.threshold)


def test_too_few_labels_are_refused(full, log):
    with pytest.raises(rte_mln.BadInputError, match="5 faithful rows and 5 faulty"):
        rte_mln.calibrate(log(labelled("The {} is red.", False)), full)


def test_the_threshold_gives_its_rate_on_new_answers():
    draws = np.random.default_rng(0).random((2000, 20))
    # A new uniform score falls below a threshold with that very probability.
    assert np.mean([threshold_for(row, 0.2) for row in draws]) == pytest.approx(0.2, abs=0.01)


def test_train_warns_where_the_shipped_model_is_better(caplog):
    rte_mln.train(list(rte_mln.read_pairs("rte3-dev"))[:60])
    assert "rte-mln calibrate" in caplog.text
