from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.transforms.io.dates import DateFormat


def read(*values, pattern=None):
    dates = DateFormat.of(values, "day", pattern)
    return [dates.day(value) for value in values]


@pytest.mark.parametrize(
    "text",
    """2021-03-31|2021-03-31T23:30:00-05:00|2021/3/31 8:15|20210331|20210331.0|20210331081500|3/31/2021|3/31/21 8:15 AM
    |31.03.2021|31/03/21|31-MAR-21|31MAR2021:08:15:00|March 31, 2021|Mar. 31st 2021|Wed, 31 Mar 2021|31st of March 2021
    |2021-Mar-31|31-MAR-21 08.15.00.000000 AM""".split("|"),
)
def test_a_date_is_read_however_it_is_written(text):
    assert read(text) == [date(2021, 3, 31)]


@pytest.mark.parametrize("text", [None, "", "N/A", "March 2021", "2021-02-30", "08:15:00", "Mar 31 08:15", "1617"])
def test_other_values_are_no_dates(text):
    assert read(text) == [None]


@given(st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=5), st.sampled_from(["%m/%d/%Y", "%d.%m.%y"]))
def test_a_column_is_read_right_or_refused(days, pattern):
    values = [day.strftime(pattern) for day in days]
    assert read(*values, pattern=pattern) == days
    if any(day.day > 12 for day in days) or all(day.day == day.month for day in days):
        assert read(*values) == days
    else:
        with pytest.raises(SitusError, match="--date-format %m/%d/%Y or --date-format %d/%m/%Y"):
            read(*values)


def test_counts_of_days_are_read_once_they_are_said_to_be_excels():
    with pytest.raises(SitusError, match="--date-format excel"):
        read("44286")
    assert read("44286.5", None, pattern="excel") == [date(2021, 3, 31), None]


def test_a_format_may_be_written_as_in_a_spreadsheet():
    assert read("03/04/2021 08:15", "2021-05-06", pattern="DD/MM/YYYY") == [date(2021, 4, 3), date(2021, 5, 6)]


@pytest.mark.parametrize(
    ("values", "pattern", "message"),
    [
        (["3/31/2021", "31/3/2021"], None, "day first and the month first"),
        (["3/31/2021"], "%d/%m/%Y", "do not all fit"),
        (["21-03-31"], None, "%y-%m-%d"),
        (["3/31/2021"], "US", "needs a day"),
    ],
)
def test_a_column_with_no_one_reading_is_refused(values, pattern, message):
    with pytest.raises(SitusError, match=message):
        read(*values, pattern=pattern)
