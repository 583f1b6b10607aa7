"""Range of motion of the hand that a camera sees: measuring it, and showing it."""
