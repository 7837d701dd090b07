<?php

// PHP runs this before every script of the run. It makes PHPUnit and Pest write JUnit XML for Orchai.
(static function () {
    $run = getenv('ORCHAI_TEST_RUN');
    $arguments = $_SERVER['argv'] ?? [];
    $program = basename($arguments[0] ?? '');
    if (!$run || !preg_match('/^((simple-)?phpunit[\d.-]*|pest|paratest)(\.phar|\.php)?$/', $program)) {
        return;
    }
    $request = json_decode(file_get_contents("$run/request.json"), true);
    foreach (['ORCHAI_TEST_RUN' => $run] + $request['added'] as $name => $added) {
        $value = str_replace($added, '', (string) getenv($name));
        putenv($value === '' ? $name : "$name=$value");
        unset($_SERVER[$name], $_ENV[$name]);
        if ($value !== '') {
            $_SERVER[$name] = $value;
        }
    }
    if (preg_grep('/^--(version|help|list-|migrate-)/', $arguments)) {
        return;
    }

    // The report is an empty file until the runner ends, which tells Orchai when it stopped early.
    $report = sprintf('%s/reports/%.0f-%d.php', $run, microtime(true) * 1000, getmypid());
    touch($report);
    $options = [];
    $given = preg_grep('/^--log-junit(=|$)/', $arguments);
    if ($given) {
        $theirs = explode('=', current($given), 2)[1] ?? $arguments[key($given) + 1];
        $theirs = $theirs[0] === '/' ? $theirs : getcwd() . "/$theirs";
        is_file($theirs) && unlink($theirs);
        register_shutdown_function(static function () use ($theirs, $report) {
            is_file($theirs) && copy($theirs, $report);
        });
    } else {
        array_push($options, '--log-junit', $report);
    }

    $classes = [];
    foreach ($request['chosen'] ?? [] as $test) {
        if ($test['runner'] === 'php') {
            $classes[] = preg_quote(str_replace('.', '\\', $test['group'] ?? ''), '/');
        }
    }
    if ($classes && count(array_unique($classes)) <= 200 && !preg_grep('/^--filter(=|$)/', $arguments)) {
        array_push($options, '--filter', '/(' . implode('|', array_unique($classes)) . ')::/');
    }

    $rest = preg_grep('/^--stop-on-(failure|error|defect)$/', array_slice($arguments, 1), PREG_GREP_INVERT);
    $GLOBALS['argv'] = $_SERVER['argv'] = array_merge([$arguments[0]], $options, $rest);
    $GLOBALS['argc'] = $_SERVER['argc'] = count($_SERVER['argv']);
})();
