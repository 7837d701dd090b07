import type { trial as en } from "../en/trial";
import type { Translation } from "../translation";

export const trial: Translation<typeof en> = {
  trial: {
    title: "Essais",
    description:
      "Des agents refont des correctifs de l’historique du projet, et sont notés avec les tests écrits à l’époque.",
    list: "Essais, du plus récent au plus ancien",
    empty: "Aucun essai pour l’instant",
    emptyHint:
      "Un essai montre combien de vos anciens bugs un agent résout, et jusqu’où vous fier à « prouvé ». Il ne touche ni branche, ni tracker, ni statistique.",
    new: "Nouvel essai",
    newDescription: "Chaque agent reçoit le ticket d’un ancien correctif, et le code tel qu’il était juste avant.",
    which: "Correctifs à rejouer",
    latest: "Les derniers correctifs",
    chosen: "Des commits choisis",
    count: "Nombre de correctifs",
    countHint: "Des commits qui modifient code et tests.",
    revisions: "Commits",
    revisionsHint: "Séparés par des espaces.",
    agentsLabel: "Agents à comparer",
    agentsHint: "S’il n’y en a aucun, c’est l’agent du projet.",
    submit: "Lancer l’essai",
    cancel: "Annuler l’essai",
    commits_one: "{{count, number}} ancien correctif",
    commits_other: "{{count, number}} anciens correctifs",
    agents_one: "{{count, number}} agent",
    agents_other: "{{count, number}} agents",
    budget: "budget de {{cost}}",
    progress: "Exécutions terminées : {{done, number}} sur {{total, number}}",
    ended: "Terminé",
    notIsolated: "Les agents peuvent peut-être trouver les réponses",
    scores: "Résultats par agent",
    share: {
      solved: {
        title: "Résolus",
        hint: "Correctifs qui réussissent vos tests",
      },
      proven_and_solved: {
        title: "« Prouvé » à raison",
        hint: "Correctifs prouvés qui réussissent vos tests",
      },
      agreement: {
        title: "Orchai d’accord avec vos tests",
        hint: "Prouvé et résolu, ou ni l’un ni l’autre",
      },
    },
    range: "IC à 95 % : {{low}} à {{high}}",
    noShare: "Rien à compter",
    costAndTime: "Coût et durée",
    perRun: "{{time}} par exécution",
    runs: "Exécutions",
    pastFix: "Ancien correctif",
    orchaiSaid: "Selon Orchai",
    grade: "Selon vos tests",
    openRun: "Afficher les rapports et les journaux",
    grades: {
      solved: "Résolu",
      unsolved: "Non résolu",
      ungraded: "Non noté",
    },
  },
};
