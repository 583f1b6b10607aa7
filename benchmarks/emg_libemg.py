"""LibEMG's side of `emg_speed.py`. It runs in LibEMG's own environment, which needs numpy below 2.

For each line of input it decodes the test windows one at a time, and prints microseconds of CPU a window.
"""

import contextlib
import json
import sys
import time

import numpy as np


def serve(path):
    with contextlib.redirect_stdout(sys.stderr):
        from libemg.emg_predictor import EMGClassifier
        from libemg.feature_extractor import FeatureExtractor

    data, extractor, classifiers = np.load(path), FeatureExtractor(), {}
    groups = {group: extractor.get_feature_groups()[group] for group in ("HTD", "LS4")}
    windows = data["windows"]
    for group, features in groups.items():
        classifiers[group] = EMGClassifier("LDA")
        training = extractor.extract_features(features, windows)
        classifiers[group].fit({"training_features": training, "training_labels": data["classes"]})
    for _ in sys.stdin:
        cost_us = {}
        for group, features in groups.items():
            start_s = time.process_time()
            for window in windows:
                # Its online classifier also calls only these two for each window.
                classifiers[group].model.predict_proba(
                    extractor.extract_features(features, window[None], array=True)
                )
            cost_us[group] = 1e6 * (time.process_time() - start_s) / len(windows)
        print(json.dumps(cost_us), flush=True)
