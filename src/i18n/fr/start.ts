import type { start as english } from "../en/start";
import type { Translation } from "../translation";

export const start: Translation<typeof english> = {
  start: {
    title: "Configurer {{name}}",
    description: "Vérifiez l’agent et les commandes, puis donnez-lui un ticket. Tout peut être modifié plus tard.",
    agents: "Trouvés sur cette machine. L’agent doit déjà être connecté.",
    otherAgent: "Un autre agent",
    noAgent: "Aucun agent de code n’a été trouvé",
    noAgentHint:
      "Installez-en un avec sa commande ci-dessous, puis lancez-le une fois pour vous connecter. Ou indiquez votre propre programme dans les paramètres du projet.",
    lookAgain: "Chercher de nouveau",
    checksHint:
      "Orchai la lance avec et sans chaque correctif, pour le prouver. Sans elle, les correctifs ne sont pas vérifiés.",
    saved:
      "Enregistrées d’après les fichiers du dépôt. Lancez-les avant le premier ticket : sans agent, cela ne coûte rien.",
    outside: "Les worktrees sont placés hors du dépôt",
    outsideHint: "À l’intérieur, Jest ou Vitest trouveraient aussi leurs tests quand vous lancez les vôtres.",
    first: "Premier ticket",
    typed: "Saisir un ticket",
    watched: "Surveiller un tracker",
    analyse: "L’analyser et le corriger",
    choose: "Choisir ses tickets",
    skip: "Plus tard",
    cost: "L’agent utilise votre compte, ce qui peut être payant.",
  },
};
