from detectors.records import Event


def title_of(event: Event) -> str:
    return " ".join(filter(None, [event.label.capitalize(), event.place or event.district]))
