"""The worker's peers, as their tutorials write them: `python -m benchmarks.kafka_peers NAME SERVERS PREFIX ...`."""

import sys
from typing import Any


def faust_copier(servers: str, prefix: str, folder: str) -> None:
    """Copies each record, and detects nothing."""
    import asyncio

    import faust

    asyncio.set_event_loop(asyncio.new_event_loop())
    app = faust.App(f"{prefix}detection", broker=f"kafka://{servers}", datadir=f"{folder}/faust", web_enabled=False)
    copies = app.topic(f"{prefix}alerts.neutral")

    @app.agent(app.topic(f"{prefix}posts"))
    async def copy(posts: Any) -> None:
        async for post in posts:
            await copies.send(value=post)

    faust.Worker(app, loglevel="error").execute_from_commandline()


def quix_with_fasttext(servers: str, prefix: str, folder: str) -> None:
    """Gives each post a label and a confidence, and no language, place, date or event."""
    import fasttext
    from quixstreams import Application

    from benchmarks.peers import fasttext_line

    model = fasttext.load_model(f"{folder}/fasttext.bin")

    def classify(post: dict[str, Any]) -> dict[str, Any]:
        ((label,),), ((confidence,),) = model.predict([fasttext_line(post["text"])])
        return {"id": post["id"], "label": label, "confidence": float(confidence)}

    app = Application(servers, consumer_group=f"{prefix}detection", auto_offset_reset="earliest", state_dir=folder)
    app.dataframe(app.topic(f"{prefix}posts")).apply(classify).to_topic(app.topic(f"{prefix}alerts.neutral"))
    app.run()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
