import type { proof as en } from "../en/proof";
import type { Translation } from "../translation";

export const proof: Translation<typeof en> = {
  candidates: {
    title: "Candidats",
    description:
      "Chaque ticket peut recevoir plusieurs correctifs à partir d’une seule analyse. Orchai lance les tests de chacun sur les autres, et choisit le meilleur.",
    one: "Candidat",
    numbered: "Candidat {{number}}",
    count: "Correctifs candidats",
    countHint:
      "De 1 à 8. S’il y en a plusieurs, Orchai lance les tests de chacun sur les autres, et choisit le meilleur.",
    thrifty: "Économe : un à la fois",
    thriftyHint: "Le suivant ne démarre que si aucun n’est encore prouvé.",
    agents: "Agents développeurs",
    agentsHint:
      "Les candidats les utilisent à tour de rôle. S’il n’y en a aucun, tous utilisent le développeur habituel.",
    working: "Plusieurs correctifs sont en cours d’écriture et de vérification.",
    testsOf: "Tests du {{number}}",
    tally: "Réussis : {{passed, number}}. En échec : {{failed, number}}. Non lancés : {{notRun, number}}.",
    lines: "Lignes",
    show: "Afficher cette tentative",
    chosen: "Choisi",
    choose: "Choisir",
    chooseNumber: "Choisir le candidat {{number}}",
    changedSince: "Un correctif a changé depuis cette comparaison. La grille le montre tel qu’il était alors.",
  },
  challenge: {
    settings: "Une preuve plus exigeante",
    use: "Utiliser un agent contradicteur",
    useHint:
      "Il écrit des tests d’après le ticket, sans jamais voir le correctif. Un correctif qui y échoue est renvoyé une fois au développeur. Cela coûte une exécution d’agent de plus par ticket.",
    hint: "Tests d’un agent qui n’a pas vu le correctif",
    passed_one: "{{count, number}} sur {{total, number}} réussit",
    passed_other: "{{count, number}} sur {{total, number}} réussissent",
    notRun_one: "{{count, number}} n’a pas pu être lancé",
    notRun_other: "{{count, number}} n’ont pas pu être lancés",
    notYet: "Pas encore lancés sur ce correctif",
    noTest: "Aucun test utilisable",
    failures: "Échouent avec le correctif",
    others: "Ses autres tests",
  },
  parts: {
    unproven: "Parties sans lesquelles la preuve tient",
    needed: "Parties nécessaires à la preuve",
    readFirst: "À lire en premier",
    neededHint: "Les tests échouent s’il en manque une",
    notTried_one: "{{count, number}} non essayée",
    notTried_other: "{{count, number}} non essayées",
    method:
      "Orchai retire tour à tour chaque partie du correctif et lance les tests qui le prouvent, pendant {{seconds, number}} s au plus.",
    outOfTime_one: "Cette partie n’a pas été essayée :",
    outOfTime_other: "Ces {{count, number}} parties n’ont pas été essayées :",
    without: "La preuve tient sans ce changement",
    withoutFile: "La preuve tient sans les changements de ce fichier",
    inFile: "Contient une partie sans laquelle la preuve tient",
    next: "Prochaine partie sans laquelle la preuve tient",
    budget: "Temps pour tester les parties d’un correctif (secondes)",
    budgetHint:
      "Chaque partie d’un correctif prouvé est retirée tour à tour. Celles qui ne changent rien à ses tests sont signalées dans le diff. 0 désactive cette étape.",
  },
};
