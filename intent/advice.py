"""What an input can ask of the person, by key, in the words that commands print."""

ADVICE = {
    "no_signal": "No signal. Check the cable or the battery.",
    "check_contact": "A sensor has poor contact. Press it to the skin.",
    "too_strong": "The signal is too strong. Use less effort, or turn the sensor's gain down.",
    "unsteady_rate": "The signal is arriving unevenly. Move closer to the receiver.",
    "other_form": "The sensor has changed between raw and smoothed output. Set it back, or calibrate again.",
    "refresh": "The sensors seem to have moved. Do a short refresh.",
    "no_picture": "No picture. Check the camera and its cover.",
    "picture_changed": "The camera's picture size has changed. Set it back, or calibrate again.",
    "no_tags": "No stickers in view. Show your forearm to the camera.",
    "duplicate_tag": "Two stickers are the same. Take one off, or move the spare sheet out of view.",
    "closer": "Come closer to the camera.",
    "more_light": "More light, please.",
    "turn_arm": "Turn your arm so that the stickers face the camera.",
    "no_hand": "Show your hand to the camera.",
    "face_palm": "Turn your palm toward the camera.",
    "other_hand": "Show your own hand, nearest to the camera.",
    "whole_hand": "Keep your whole hand in the picture.",
}
