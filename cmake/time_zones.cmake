# The API server checks a CronJob's timeZone against the IANA database. Its names are taken from tzdata at build time,
# so that a result does not depend on the machine that podfit runs on.
find_file(PODFIT_TZDATA tzdata.zi PATHS /usr/share/zoneinfo REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PODFIT_TZDATA})
file(STRINGS ${PODFIT_TZDATA} time_zones REGEX "^[ZL] ")
list(TRANSFORM time_zones REPLACE "^(Z|L [^ ]+) ([^ ]+).*" "\"\\2\",")
list(JOIN time_zones "\n" time_zones)
file(CONFIGURE OUTPUT generated/time_zones.inc CONTENT "${time_zones}\n")
