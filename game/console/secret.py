"""The console's address, and the secret in it."""

import hmac
import secrets
from dataclasses import dataclass, field

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Address:
    port: int
    root: str = field(default_factory=lambda: f"/{secrets.token_hex(8)}")
    """Every page lies under this path, and the cookie is sent to it alone.

    Browsers share cookies between ports, so a cookie for `/` would reach any server on this computer.
    """
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def with_key(self, key: str) -> str:
        return f"http://{HOST}:{self.port}{self.root}/?key={key}"

    def ticket(self, number: str | None = None) -> str:
        """Return a key that works once. Other users can read the command line that opens a browser."""
        number = number or secrets.token_hex(8)
        return f"{number}.{hmac.new(self.secret.encode(), number.encode(), 'sha256').hexdigest()}"


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
