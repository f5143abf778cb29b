"""The deployments of `serve`. After downtime they run in this order, so the reports have the crawl's news."""

from topictide.flows.collect import crawl_and_cluster
from topictide.flows.report import report
from topictide.orchestration.deployments import Deployment
from topictide.orchestration.timetable import CRAWL

DEPLOYMENTS = (
    Deployment("crawl-and-cluster", CRAWL, crawl_and_cluster),
    Deployment("daily-report", "day", report, {"period": "day"}),
    Deployment("weekly-report", "week", report, {"period": "week"}),
    Deployment("monthly-report", "month", report, {"period": "month"}),
)
