//! Old records go, and what is still needed stays.

use crate::architect::job::{Crew, Delivery, Job};
use crate::world::wait_for;

#[test]
fn old_prompts_notifications_and_recorded_writes_are_pruned() {
    let job = Job::new(Delivery::Github, Crew::default());
    job.architect(3, &[]);
    job.shop.ticket(&["skip", "2"]);
    let api = job.shop.world.api();
    let count = |table: &str| -> u32 {
        let sql = format!("SELECT count(*) FROM {table}");
        api.context().store.read(|db| Ok(db.query_row(&sql, (), |row| row.get(0))?)).unwrap()
    };
    let spend = job.shop.show("1")["spend"].take();
    assert!(job.shop.ticket(&["prompt", "1"]).is_string());
    assert_eq!(count("remote_writes"), 2);

    let age = "UPDATE steps SET ended_at = '2020-01-01T00:00:00Z';
        UPDATE remote_writes SET created_at = '2020-01-01T00:00:00Z';
        DELETE FROM notifications;
        INSERT INTO notifications (id, project_id, type, title, message, read, created_at)
        SELECT column1, id, 'error', column1, '', column2, strftime('%FT%TZ', 'now', column3) FROM projects, (VALUES
          ('recent', 1, '-1 days'), ('read', 1, '-40 days'), ('unread', 0, '-40 days'), ('forgotten', 0, '-100 days'))";
    api.context().store.write(|db| Ok(db.execute_batch(age)?)).unwrap();
    let _engine = job.shop.start(&["run", "--watch"]);
    wait_for("the pruning", || (count("notifications") == 2).then_some(()));

    assert_eq!(count("notifications WHERE id IN ('recent', 'unread')"), 2);
    assert_eq!(count("remote_writes"), 1, "the subtask that is not over keeps its record");
    assert_eq!(job.shop.refusal(&["prompt", "1"]), "wrong_state");
    assert_eq!(job.shop.show("1")["spend"], spend);
}
