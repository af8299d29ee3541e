"""Function words and negations. The lists are short on purpose: "small" may be the answer."""

STOP_WORDS = {
    "en": """a about after again also although am an and another any are as at be because been
        being both but by can cannot could did do does doing done during each either else etc
        for from had has have having he hence her here hers him his how however i if in into is
        it its itself just may me might must my neither no nor not of on onto or other our ours
        shall she should since so some such than that the their theirs them themselves then
        there therefore these they this those though through thus to too upon us very via was we
        were what when where whereas whether which while who whom whose why will with would you
        your yours""",
    "it": """a abbiamo ad agli ai al all alla alle allo altra altre altri altro anche avere aveva
        c che chi ci ciò come con cosa cui d da dagli dai dal dall dalla dalle dallo degli dei
        del dell della delle dello di dove e ed era erano essa esse essere essi esso fra gli ha
        hanno ho i il in io l la le lei li lo loro lui ma mi ne negli nei nel nell nella nelle
        nello noi non né o od ogni oppure per perché però più poi può qual quale quali quando
        quel quella quelle quelli quello questa queste questi questo quindi se si sia siamo sono
        su sua sue sugli sui sul sull sulla sulle sullo suo suoi ti tra tu un una uno vi voi è""",
    "de": """aber als also am an auch auf aus bei beim bin bis bist da dabei damit dann das dass
        daß dem den denn der deren des dessen die dies diese diesem diesen dieser dieses doch du
        durch ein eine einem einen einer eines er es für gegen habe haben hat hatte hatten ich
        ihm ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist jede jedem jeden jeder jedes kann
        kein keine keinem keinen keiner können man mich mir mit muss müssen nach nicht noch ob
        oder sehr sein seine seinem seinen seiner sich sie sind so soll sollen um und uns vom
        von vor war waren warum was weil welche welchem welchen welcher welches wenn wer werden
        wie wir wird wo wurde wurden zu zum zur über""",
}

# Words that deny what follows them.
NEGATIONS = {
    "en": """not no never none nothing neither nor cannot nobody nowhere without hardly untrue
        false incorrect wrong fail fails failed lack lacks unable impossible myth""",
    "it": "non mai nessun nessuno nessuna niente nulla né neanche nemmeno senza falso impossibile",
    "de": """nicht nie niemals kein keine keinem keinen keiner keines nichts weder ohne falsch
        keineswegs unmöglich""",
}

# Words that start a new clause, where a negation's reach ends.
CLAUSE_WORDS = {
    "en": "but whereas while because although though however so if when unless which instead",
    "it": "ma mentre perché però sebbene quindi se quando bensì invece",
    "de": "aber sondern während weil obwohl jedoch wenn falls denn",
}
