//! Searching, filtering and sorting tickets.

use super::shop::{Shop, block_on, honest};
use orchai_core::ErrorCode;
use orchai_core::model::{EvidenceLevel, TicketFilter, TicketOrder, TicketStatus};
use orchai_core::store::{attempts, tickets};
use orchai_testkit::agent::ScriptedAgent;

fn listed(shop: &Shop, filter: TicketFilter) -> Vec<String> {
    let api = shop.world.api();
    let found = api.list_processed_tickets(Some(&shop.project.id), &filter).unwrap();
    if filter.limit.is_none() {
        assert_eq!(api.count_tickets(None, &filter).unwrap() as usize, found.len());
    }
    found.into_iter().map(|ticket| ticket.artifact_id).collect()
}

fn found(shop: &Shop, search: &str) -> Vec<String> {
    listed(shop, TicketFilter { search: search.to_owned(), order: TicketOrder::Relevance, ..TicketFilter::default() })
}

fn with_tickets(texts: &[(&str, &str)]) -> Shop {
    let shop = Shop::new(ScriptedAgent::developing(honest()));
    for (title, body) in texts {
        shop.world.api().create_ticket(&shop.project.id, title, body).unwrap();
    }
    shop
}

#[test]
fn words_are_found_however_they_are_typed() {
    let shop = with_tickets(&[
        ("Échéance fausse", "Le cœur du calcul, dans due-date.js"),
        ("Export vide", "L'echeance manque.\nОтчёт NOT found"),
    ]);
    for (typed, expected) in [
        ("  ECHEANCE ", &["T1", "T2"][..]),
        ("e\u{301}che\u{301}", &["T1", "T2"]),
        ("vide échéance", &["T2"]),
        ("coeur", &["T1"]),
        ("ОТЧЕТ", &["T2"]),
        ("due-date.js", &["T1"]),
        ("#t2", &["T2"]),
        ("« du calcul »", &["T1"]),
        ("\"calcul du\"", &[]),
        ("\"calcul dans", &["T1"]),
        ("NOT found", &["T2"]),
        ("(export* \0 -", &["T2"]),
        ("title:export", &[]),
        ("description", &[]),
        ("???", &[]),
        (" ", &["T2", "T1"]),
    ] {
        assert_eq!(found(&shop, typed), expected, "{typed}");
    }
    assert_eq!(shop.ticket(&["list", "--search", "Cœur"])[0]["artifact_id"], "T1");
    let long = TicketFilter { search: "a ".repeat(300), ..TicketFilter::default() };
    assert_eq!(shop.world.api().count_tickets(None, &long).unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn a_pasted_address_finds_that_ticket_alone() {
    let shop = with_tickets(&[("Wrong total", ""), ("Same as 1041", "")]);
    let renumber = "UPDATE processed_tickets SET artifact_id = '1041' WHERE artifact_id = 'T1'";
    shop.world.api().context().store.write(|db| Ok(db.execute(renumber, ())?)).unwrap();
    for address in ["https://tuleap.example.test/plugins/tracker/?aid=1041#c2", "https://example.test/a/b/issues/1041/"]
    {
        assert_eq!(found(&shop, address), ["1041"]);
    }
}

#[test]
fn the_search_follows_reports_and_forgets_deleted_tickets() {
    let shop = with_tickets(&[("Wrong total", "")]);
    let api = shop.world.api();
    let id = api.list_processed_tickets(None, &TicketFilter::default()).unwrap().remove(0).id;
    let report = |text: &str| {
        let write = |db: &_| {
            let mut attempt = attempts::chosen(db, &id)?;
            attempt.reports.developer_report = Some(text.to_owned());
            tickets::show_attempt(db, &attempt)
        };
        api.context().store.write(write).unwrap()
    };
    report("La taxe était tronquée.");
    assert_eq!(found(&shop, "total tronquee"), ["T1"]);
    report("Arrondie.");
    assert_eq!((found(&shop, "tronquee").len(), found(&shop, "arrondie").len()), (0, 1));

    block_on(api.delete_project(&shop.project.id, true)).unwrap();
    let left = "SELECT count(*) FROM ticket_search('total OR arrondie OR taxe')";
    assert_eq!(api.context().store.read(|db| Ok(db.query_row(left, (), |row| row.get::<_, u32>(0))?)).unwrap(), 0);
}

#[test]
fn lists_sort_both_ways_and_filter_on_current_evidence() {
    let shop = Shop::checked(ScriptedAgent::developing(honest()));
    shop.solve();
    shop.add("zéro");
    shop.add("Écart");
    let any = TicketFilter::default;
    for (order, forwards, backwards) in [
        (TicketOrder::Newest, "T3 T2 T1", "T1 T2 T3"),
        (TicketOrder::LastProcessed, "T3 T2 T1", "T1 T2 T3"),
        (TicketOrder::Queue, "T1 T2 T3", "T3 T2 T1"),
        (TicketOrder::Title, "T3 T1 T2", "T2 T1 T3"),
        (TicketOrder::Status, "T1 T3 T2", "T2 T3 T1"),
        (TicketOrder::Evidence, "T1 T3 T2", "T1 T2 T3"),
    ] {
        assert_eq!(listed(&shop, TicketFilter { order, ..any() }).join(" "), forwards);
        assert_eq!(listed(&shop, TicketFilter { order, reversed: true, ..any() }).join(" "), backwards);
    }
    assert_eq!(listed(&shop, TicketFilter { order: TicketOrder::Title, limit: Some(1), offset: 1, ..any() }), ["T1"]);
    let mut counts: Vec<_> =
        shop.world.api().count_unsettled_tickets().unwrap().into_iter().map(|it| (it.status, it.count)).collect();
    counts.sort_by_key(|(_, count)| *count);
    assert_eq!(counts, [(TicketStatus::Done, 1), (TicketStatus::Pending, 2)]);

    let proven = || listed(&shop, TicketFilter { evidence: Some(EvidenceLevel::Proven), ..any() });
    assert_eq!(proven(), ["T1"]);
    let set_fix = |commit: &str| {
        let sql = format!("UPDATE worktrees SET fix_commit = {commit}");
        shop.world.api().context().store.write(|db| Ok(db.execute(&sql, ())?)).unwrap();
    };
    set_fix("'other' || fix_commit");
    assert!(proven().is_empty());
    set_fix("substr(fix_commit, 6)");
    assert_eq!(proven(), ["T1"]);
    shop.ticket(&["retry", "T1"]);
    assert!(proven().is_empty());
}
