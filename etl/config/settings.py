"""The whole of `etl.toml`."""

from pydantic import Field, PrivateAttr

from etl.config.agents import AgentSettings
from etl.config.checks import CheckSettings
from etl.config.digest import DigestSettings
from etl.config.metrics import Metric
from etl.config.online import OnlineSettings
from etl.config.profiles import ProfileSettings
from etl.config.reach import ReachSettings
from etl.config.remote import RemoteSettings
from etl.config.schedule import ScheduleSettings
from etl.config.serve import ServeSettings
from etl.config.sources import AnySource, LogSource, TableSource
from etl.config.values import DatabaseUrl, Name, Section, SettingsPath, Zone


class WarehouseSettings(Section):
    """Where the warehouse is: at `url`, or else on the embedded server kept in `home`."""

    url: DatabaseUrl | None = None
    """A UTF-8 database on PostgreSQL 15 or later, which may be the application's own. The role
    needs `create` on it. Without a URL, the embedded server is used."""
    home: SettingsPath | None = None
    """The embedded server's folder. By default it is `usage-warehouse` in the user's data folder,
    or in `/var/lib` for root."""


class Settings(Section):
    timezone: Zone | None = None
    """The IANA time zone in which days are cut. By default it is the zone that the warehouse
    already has, or UTC for a new one."""
    demo: bool = False
    """Marks the data as synthetic, and makes every command ignore the variables that would win over
    the file, except those of `[serve]`. Only `etl demo` should set it."""
    warehouse: WarehouseSettings = WarehouseSettings()
    sources: dict[Name, AnySource] = Field(default_factory=dict)
    agents: AgentSettings = AgentSettings()
    online: OnlineSettings = OnlineSettings()
    metrics: dict[Name, Metric] = Field(default_factory=dict)
    profiles: ProfileSettings = ProfileSettings()
    reach: ReachSettings | None = None
    checks: CheckSettings = CheckSettings()
    remote: RemoteSettings | None = None
    schedule: ScheduleSettings = ScheduleSettings()
    digest: DigestSettings = DigestSettings()
    serve: ServeSettings = ServeSettings()

    _origin: str = PrivateAttr("the settings")

    @property
    def origin(self) -> str:
        """The file that was read or looked for, for messages."""
        return self._origin

    @property
    def only_watches(self) -> bool:
        """Whether it has logs for `etl watch`, and nothing for `etl load`."""
        return bool(self.online.paths) and not (self.sources or self.metrics or self.reach)

    def table_sources(self) -> dict[str, TableSource]:
        """The sources that have a view log."""
        return {name: source for name, source in self.database_sources().items() if source.table}

    def database_sources(self) -> dict[str, TableSource]:
        """The sources that are databases, with a view log or without."""
        return {name: each for name, each in self.sources.items() if isinstance(each, TableSource)}

    def log_sources(self) -> dict[str, LogSource]:
        """The sources that are access logs."""
        return {name: each for name, each in self.sources.items() if isinstance(each, LogSource)}
