import json
from urllib.parse import quote

import pytest

from gate.privacy.redact import Redactor
from gate.privacy.secrets import secrets_in

FORMS = [
    "postgresql://app:{}@db:5432/crm?sslmode=require",
    "redis://:{}@cache:6379/0",
    "mongodb+srv://ann@corp:{}@one.test,two.test/db",
    "app:{}@tcp(db:3306)/crm",
    "jdbc:oracle:thin:app/{}@db:1521:crm",
    "jdbc:mysql://db/crm?user=app&password={}&ssl=true",
    "https://api.test/v1?api_key={}&page=2",
    "host=db password={} dbname=crm",
    "host=db password = '{}' dbname=crm",
    "Server=db;User Id=app;Password={};Encrypt=true",
    "Driver=x;UID=app;PWD={{{}}};",
    "AccountName=app;AccountKey={};EndpointSuffix=x",
]


def redacted(text, **env):
    return Redactor(secrets_in(env), ()).redact(text)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("password", ["Xk29fjq8Zr41", "a1", "p%40ss%2Fw0rd"])
def test_only_the_password_goes(form, password):
    said = f"could not connect to {form} in time"
    assert redacted(said.format(password)) == said.format("[redacted]")


@pytest.mark.parametrize("password", ["Xk@29", "Xk/29", "Xk#2?9", "X@k/2:9", "29!Xk"])
def test_one_that_breaks_its_address_goes_whole(password):
    assert redacted(f"bad: amqp://app:{password}@mq/x") == "bad: amqp://app:[redacted]@mq/x"


@pytest.mark.parametrize("form", FORMS)
def test_one_from_any_variable_is_found_alone(form):
    assert redacted("login Xk29fjq8Zr41 refused", DB=form.format("Xk29fjq8Zr41")) == "login [redacted] refused"


def test_it_is_found_decoded_escaped_or_cut_short():
    url = "postgres://app:Xk29%26fjq8@db/crm"
    assert redacted("not Xk29&fjq8", DB=url) == "not [redacted]"
    for text in (json.dumps(url).replace("/", "\\/"), quote(url, safe=""), "postgres://app:Xk29…"):
        assert "Xk29" not in redacted(text)
    assert redacted(f"https://{'a1' * 16}@errors.test/4") == "https://[redacted]@errors.test/4"


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:8080/users/ann@corp.test and http://[::1]:80/@ann",
        '{"url":"http://db:80","to":"ann@corp.test"}',
        "ssh://git@host/repo, mailto:ann@corp.test, https://x.test/?page_token=abc",
        "Reset your password, if password == old. PWD=/home/app",
        "postgres refused the password",
    ],
)
def test_other_text_stays(text):
    assert redacted(text, A="postgres://postgres:postgres@db", B="mysql://root:password@db") == text


@pytest.mark.parametrize("name", ["code", "key"])
def test_a_long_code_in_a_query_is_hidden_and_a_coupon_is_not(name):
    redact = Redactor((), ()).redact
    assert "q7Zk" not in redact(f"https://app.test/back?state=1&{name}=q7Zk2mWx9TbR4nLc8VdY1sHe")
    assert redact(f"https://shop.test/cart?{name}=SUMMER25").endswith("=SUMMER25")
