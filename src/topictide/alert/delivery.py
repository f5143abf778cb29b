"""Sending what waits, channel by channel, in as few messages as fit."""

import logging
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from topictide.alert import store as alerts
from topictide.alert.channels import Service, connect
from topictide.alert.composing import Composer
from topictide.alert.message import Alert
from topictide.alert.transport import DeliveryError
from topictide.settings import Settings
from topictide.settings.sections import Channel
from topictide.store.database import Row, Store

log = logging.getLogger(__name__)

# For one channel in a minute, and in a run. DingTalk and WeCom allow 20, which other senders may share.
MOST_MESSAGES = 10
# Between messages. Feishu allows five a second.
PAUSE_SECONDS = 0.25
# How long a delivery is retried. Longer would have a mended channel tell stale news.
RETRY_DAYS = 7
# After this many refusals an alert travels alone, in case its own words are what the service refuses.
SUSPECT_REFUSALS = 2


def deliver(store: Store, settings: Settings) -> dict[str, int]:
    """Send, and count the deliveries. A failure is recorded and logged, and stops only its channel."""
    waiting = alerts.count_waiting(store)
    if not waiting:
        return {}
    if expired := alerts.expire_deliveries(store, RETRY_DAYS):
        log.warning("Gave up on %d deliveries after %d days; see `topictide alerts`", expired, RETRY_DAYS)
    composer = Composer(store, settings)
    sent = sum(
        _deliver_to(store, channel, composer)
        for channel in settings.alerts.channels
        if channel.label in waiting
    )
    return {"deliveries sent": sent, "deliveries waiting": sum(alerts.count_waiting(store).values())}


def _deliver_to(store: Store, channel: Channel, composer: Composer) -> int:
    name, sent = channel.label, 0
    rows = alerts.read_waiting(store, name)
    alert_ids = [row["alert_id"] for row in rows]
    allowance = max(0, MOST_MESSAGES - alerts.messages_in_last_minute(store, name))
    suspects = {row["alert_id"] for row in rows if row["refusals"] >= SUSPECT_REFUSALS}
    try:
        service = connect(channel)
        for message in islice(pack(_composed(store, name, rows, composer), service, suspects), allowance):
            time.sleep(PAUSE_SECONDS if sent else 0)
            alert_ids = [alert.alert_id for alert in message]
            service.send(message)
            # Recorded after sending: a death between the two repeats one message, and never loses one.
            alerts.record_try(store, name, alert_ids)
            sent += len(message)
    except DeliveryError as error:
        alerts.record_try(store, name, alert_ids, str(error), error.is_refusal)
        log.warning("Alert channel %s: %s. A later run will try again", name, error)
    return sent


def _composed(store: Store, channel: str, rows: list[Row], composer: Composer) -> Iterator[Alert]:
    """Put the waiting alerts into words. Drop those with nothing left to tell, or about a repeated topic."""
    topic_ids = set()
    for row in rows:
        if row["topic_id"] not in topic_ids and (alert := composer.compose(row)):
            topic_ids |= {alert.topic_id} - {None}
            yield alert
        else:
            alerts.drop_delivery(store, channel, row["alert_id"])


def pack(waiting: Iterable[Alert], service: Service, suspects: set[int]) -> Iterator[list[Alert]]:
    """Fill messages in order. An alert too large for one loses links, and then items, from its end."""
    message: list[Alert] = []
    for alert in waiting:
        while alert.items and not service.fits([alert]):
            alert = alert.shortened()
        if message and (alert.alert_id in suspects or not service.fits([*message, alert])):
            yield message
            message = []
        message.append(alert)
    if message:
        yield message
