"""Short content hashes."""

import hashlib
import json
from typing import Any


def digest(*parts: Any) -> str:
    """Of arrays, bytes and anything that JSON can hold."""
    state = hashlib.sha256()
    for part in parts:
        if hasattr(part, "tobytes"):
            state.update(f"{part.dtype}{part.shape}".encode())
            state.update(
                part.data if part.flags.c_contiguous and part.size and part.dtype.kind in "biuf" else part.tobytes()
            )
        else:
            state.update(part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode())
    return state.hexdigest()[:12]
