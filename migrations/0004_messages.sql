-- The message id and arguments behind the English in title and message. Null for text that is not translated.
ALTER TABLE notifications ADD COLUMN title_i18n_json TEXT;
ALTER TABLE notifications ADD COLUMN message_i18n_json TEXT;
