### Linear

linear-item-team = l’équipe { $name }
linear-limit-attachments = Les fichiers présents dans le texte d’un ticket sont téléchargés. Ses liens vers d’autres outils ne sont pas lus.
linear-not-self-hosted = Cette adresse n’est pas sur linear.app, et Linear n’a pas d’autre site.
linear-token-hint = Créez une clé d’API personnelle dans Settings, Security & access, avec le droit de lire et d’écrire.
