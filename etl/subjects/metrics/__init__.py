"""Daily metrics from the team's own SQL."""

NAME = "metrics"
# What the `etl source` commands need, to work on a metric.
OPTION = f" --subject {NAME}"
