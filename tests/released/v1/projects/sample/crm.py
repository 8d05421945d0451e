def get_revenue(customer):
    if customer != "Globex":
        raise LookupError("no such customer")
    return {"customer": customer, "revenue": 410.08, "postcode": "02134", "renews": "2027-03-15", "note": "no: Müller #1"}
