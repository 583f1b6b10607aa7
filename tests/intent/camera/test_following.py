"""Mirror mode: the patient lacks the right hand and points with the left; the therapist's hand is open."""

import cv2
import pytest

from scripts.camera.scenes import Hand, picture
from tests.hand_camera import OPEN, POINT, decoder, film, photo, shape, watch

PATIENT = Hand(POINT, "left", across=0.42)


def therapist(side, size=1.0):
    return Hand(OPEN, side, across=0.8, size=size)


def shapes(*scenes, mirrored=False, by=None):
    """Return what was read in each scene, once it had been in view for a moment."""
    by, read, frames_before = by or decoder(), [], 0
    stills = [(cv2.flip(picture(*hands), 1) if mirrored else picture(*hands), s) for hands, s in scenes]
    readings = watch(film(*stills), by)
    for still in stills:
        count = len(film(still))
        read.append({shape(reading) for reading in readings[frames_before + 4 : frames_before + count]})
        frames_before += count
    return read


@pytest.mark.parametrize(("missing", "expected"), [("right", "point"), ("left", "open")])
def test_of_two_hands_the_intact_side_is_followed_even_if_the_other_is_nearer(missing, expected):
    both = (PATIENT, therapist("right", size=1.2))
    assert shapes((both, 1.2), by=decoder(missing)) == [{expected}]
    assert shape(photo(picture(*both), decoder(missing))) == expected


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_therapists_hand_never_takes_over(side, mirrored):
    helper = therapist(side, size=1.2)
    scenes = [((PATIENT,), 1), ((PATIENT, helper), 2.2), ((helper,), 1), ((PATIENT, helper), 0.8)]
    assert shapes(*scenes, mirrored=mirrored) == [{"point"}, {"point"}, {"lost"}, {"point"}]


def test_of_two_hands_of_one_side_the_nearer_and_more_central_is_the_patients():
    assert shapes(((PATIENT, therapist("left", size=0.8)), 1)) == [{"point"}]


def test_someone_elses_hand_is_named_as_the_reason():
    camera = decoder()
    assert shapes(((PATIENT,), 1), ((therapist("right"),), 0.6), by=camera) == [{"point"}, {"lost"}]
    assert camera.status().advice == "other_hand"


def test_a_helper_who_tried_the_camera_first_does_not_lock_the_patient_out():
    read = shapes(((therapist("right"),), 1), ((), 3.1), ((PATIENT,), 0.8))
    assert read[-1] == {"point"}
