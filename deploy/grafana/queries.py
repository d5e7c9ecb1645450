"""PromQL that the dashboards share. The names with colons are recorded by prometheus/recording.yml."""

# Every process exports every metric, with zeros for work that is not its own. Those would hide a dead process.
DETECTORS = 'job!~".*console.*"'
CONSOLES = 'job!~".*worker.*"'

# A restart sets the gauge to 0, so the range remembers it. With no post in a week there is no data.
LAST_POST_AGE = "clamp_min(time() - max(max_over_time(ghotona_last_post_timestamp_seconds[7d]) > 0), 0)"


def counted(counter: str, over: str, by: str = "", where: str = DETECTORS) -> str:
    """What `ghotona_<counter>_total` gained in all processes, those that have come or gone included."""
    return f'sum by ({by}) (sum_over_time(job:ghotona_counter:gained{{counter="{counter}", {where}}}[{over}]))'


def dead_letters(over: str, by: str = "") -> str:
    """The console's refusals never reach a worker, so the two add up. Without a worker the sum is not known."""
    refused = counted("dead_letters", over, by, 'job!=""')
    return f"{refused} and on () {counted('posts', over)}"


def unsure_share(over: str, by: str = "") -> str:
    return f"{counted('unsure_alerts', over, by)} / ({counted('alerts', over, by)} > 0)"


def per_second(counter: str, by: str) -> str:
    return f"sum by ({by}) (rate(ghotona_{counter}_total{{{DETECTORS}}}[$__rate_interval]))"


def delay(quantile: float) -> str:
    """The comparison drops the NaN of a time with no posts."""
    return f"histogram_quantile({quantile}, sum by (le) (rate(ghotona_delay_seconds_bucket[$__rate_interval]))) >= 0"


def of_our_processes(query: str) -> str:
    return f"{query} and on (job, instance) ghotona_model_info"
