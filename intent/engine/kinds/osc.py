"""A hand that a headset or a glove measures, sent by OSC."""

from intent.engine.kinds import Kind
from intent.osc.hand_input import Arrival, HandDecoder, HandPort

KIND: Kind[Arrival] = Kind(
    open=lambda where, options, person: HandPort(where),
    decoder=lambda source, model, options: HandDecoder(options.side, source.listener.dropped),
)
