"""Joints, named movements and kinematics: the shared vocabulary."""
