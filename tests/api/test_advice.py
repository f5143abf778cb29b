from datetime import UTC

import pytest

from topictide.api.inputs import read_rows
from topictide.errors import InputError


@pytest.mark.parametrize(
    ("row", "layout", "advice"),
    [
        ({"size": 1}, {}, 'columns={"text": NAME}'),
        ({"text": "a"}, {"columns": {"body": "text"}}, "columns: 'body'"),
        ({"text": "a", "date": "03/04/2024"}, {}, 'date_order="dmy"'),
    ],
)
def test_an_error_names_an_argument_and_no_option(row, layout, advice):
    with pytest.raises(InputError) as caught:
        read_rows([row], UTC, **layout)
    assert advice in str(caught.value)
    assert "--" not in str(caught.value)
