import type { team as english } from "../en/team";
import type { Translation } from "../translation";

export const team: Translation<typeof english> = {
  team: {
    title: "Équipe",
    use: "Partager ce tracker avec l’équipe",
    useHint: "Orchai réserve un ticket avant de commencer et en donne le résultat, par des commentaires à votre nom.",
    appliedStatus: "Statut à donner quand un correctif est appliqué ou fusionné",
    keepStatus: "Ne pas le changer",
    taken: "{{name}} a ce ticket",
    takenBySomeone: "Un coéquipier a ce ticket",
    lapses: "Il revient dans votre file si sa réservation expire, le {{until}}.",
    finished: "Sa copie d’Orchai en a rendu compte sur le tracker.",
    takeOver: "Reprendre",
    takeOverTitle: "Reprendre ce ticket ?",
    takeOverHint:
      "Un commentaire sur le ticket l’annonce. L’Orchai de votre coéquipier s’arrête et garde ce qu’il a fait.",
    claim: "Réservation",
    mine: "Réservé par vous",
  },
  live: {
    refresh: "Relire depuis le tracker",
    refreshed: "Le ticket est à jour",
    departure: {
      closed: "Ce ticket a été fermé dans son tracker",
      deleted: "Ce ticket a disparu de son tracker",
      unmatched: "Ce ticket ne correspond plus au filtre",
    },
    mark: { closed: "Fermé", deleted: "Supprimé", unmatched: "Hors filtre", stale: "Modifié", conflict: "Conflit" },
    stopped: "Orchai s’est arrêté et a gardé le travail. Il reprend si le ticket revient.",
    kept: "Son correctif est conservé. Vérifiez qu’il est toujours souhaité avant de l’appliquer.",
    heldComments: "Commentaires de la pull request qu’aucun agent n’a reçus",
    goOn: "Continuer quand même",
    stale: "Le ticket a changé depuis son analyse",
    accept: "Marquer comme lu",
    again: "Analyser de nouveau",
    description: "Description",
    comment: "Commentaire de {{author}}",
    attachment: "Nouvelle pièce jointe",
    inBase: "Ce correctif est déjà dans la branche de base",
    inBaseHint: "Il y est arrivé sans Orchai : il n’y a plus rien à appliquer.",
  },
};
