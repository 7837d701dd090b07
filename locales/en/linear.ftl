### Linear

linear-item-team = team { $name }
linear-limit-attachments = Files in an issue's text are downloaded. Its links to other tools are not read.
linear-not-self-hosted = That address is not on linear.app, and Linear has no other site.
linear-token-hint = Make a personal API key under Settings, Security & access, with the right to read and to write.
