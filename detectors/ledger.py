"""Remembers which event each of the latest alerts joined, so that a repeated delivery is known for one."""

import msgspec

ID_BYTES = 8
_ENTRY_BYTES = 2 * ID_BYTES
PAGE_ENTRIES = 128
MAX_PAGES = 256


class Page(msgspec.Struct, tag="page"):
    """Alerts' fingerprints, each followed by its event's id. Only the last page ever changes."""

    number: int
    entries: bytearray


class Ledger:
    """Plain bytes, since a dictionary of this many entries for every key would not fit the memory limit."""

    def __init__(self) -> None:
        self._pages: list[Page] = []
        self._by_first_byte: dict[int, bytearray] = {}

    def __len__(self) -> int:
        """How many alerts it has ever been told of."""
        if not self._pages:
            return 0
        return self._pages[-1].number * PAGE_ENTRIES + len(self._pages[-1].entries) // _ENTRY_BYTES

    def event_of(self, fingerprint: bytes) -> str | None:
        entries = self._by_first_byte.get(fingerprint[0], b"")
        at = entries.find(fingerprint)
        # An event's id is its first alert's fingerprint, so a match in either half of an entry gives the right id.
        start = at - at % _ENTRY_BYTES
        return None if at < 0 else entries[start + ID_BYTES : start + _ENTRY_BYTES].hex()

    def append(self, fingerprint: bytes, event_id: str) -> Page:
        """Returns the page that changed."""
        number, used = divmod(len(self), PAGE_ENTRIES)
        if not used:
            self._pages.append(Page(number, bytearray()))
        entry = fingerprint + bytes.fromhex(event_id)
        self._pages[-1].entries += entry
        self._by_first_byte.setdefault(entry[0], bytearray()).extend(entry)
        return self._pages[-1]

    def forget_oldest(self) -> Page | None:
        """The page that no longer fits, if any."""
        if len(self._pages) <= MAX_PAGES:
            return None
        page = self._pages.pop(0)
        for first_byte in page.entries[::_ENTRY_BYTES]:
            del self._by_first_byte[first_byte][:_ENTRY_BYTES]
        return page

    def restore(self, page: Page) -> None:
        """Pages must come oldest first."""
        self._pages.append(page)
        for at in range(0, len(page.entries), _ENTRY_BYTES):
            self._by_first_byte.setdefault(page.entries[at], bytearray()).extend(page.entries[at : at + _ENTRY_BYTES])
