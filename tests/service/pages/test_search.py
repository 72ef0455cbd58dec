def test_search_filters_and_suggests(visit):
    visitor = visit()

    def found(**params):
        return visitor.page("/search", **params).xpath("//article//*[@class='id']/text()")

    assert found(goal="Fraction arithmetic") == ["adding", "scaling"]
    assert found(goal="Fraction arithmetic", known="Multiplication") == ["scaling"]
    assert found(goal="Fraction arithmetic", known="Multiplication", ready="nearly") == ["adding", "scaling"]
    assert found(minutes="30") == found(words="discounts", minutes="") == ["discounts"]
    page = visitor.page("/search", 422, goal="arith")
    assert not page.xpath("//article") and page.xpath("//section//li//bdi/text()") == ["Fraction arithmetic"]
    page = visitor.page("/search", 422, goal="how to add a fraction")
    assert "Add and subtract fractions" in page.xpath("//section//li")[0].text_content()
    assert [each["id"] for each in visitor.get("/suggest/objects?words=PAI mix").json()] == ["ratios"]
