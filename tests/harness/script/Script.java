import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.function.Supplier;

import sheaf.Engine;

/** Follows a script of {@code tests/cli/scripted.rs}. */
final class Script {
    private Script() {}

    public static void main(String[] unused) throws IOException {
        Map<String, Supplier<Engine>> makers = new HashMap<>();
        /* makers */
        Map<String, Engine> npcs = new HashMap<>();
        Scanner script = new Scanner(System.in, "UTF-8");
        while (script.hasNext()) {
            String project = script.next();
            String verb = script.next();
            if ("load".equals(verb) || !npcs.containsKey(project)) {
                npcs.put(project, makers.get(project).get());
            }
            follow(npcs.get(project), verb, script.next()).forEach(System.out::println);
        }
    }

    private static List<String> follow(Engine npc, String verb, String word) throws IOException {
        List<String> report = new ArrayList<>();
        if ("start".equals(verb)) {
            npc.start();
        } else if ("stop".equals(verb)) {
            npc.stop();
        } else if ("restart".equals(verb)) {
            npc.restart();
        } else if ("send".equals(verb)) {
            npc.send(word, null);
        } else if ("tick".equals(verb)) {
            npc.tick(Double.parseDouble(word));
        } else if ("save".equals(verb)) {
            Files.write(Path.of(word), npc.save(null, report));
        } else if ("load".equals(verb)) {
            npc.restore(Files.readAllBytes(Path.of(word)), null, report);
        } else if ("damage".equals(verb)) {
            damage(npc, Integer.parseInt(word));
        } else {
            npc.restore(npc.saveCompact());
            report.add(word + ": " + npc.activeStates());
        }
        return report;
    }

    private static void damage(Engine npc, int rounds) {
        byte[] named = npc.save();
        byte[] compact = npc.saveCompact();
        Random dice = new Random(1);
        for (int round = 0; round < rounds; round++) {
            for (byte[] whole : List.of(named, compact)) {
                byte[] spoilt = Arrays.copyOf(whole, whole.length - (round % 4 == 0 ? dice.nextInt(whole.length) : 0));
                for (int hit = 0; hit <= round % 3; hit++) {
                    spoilt[dice.nextInt(spoilt.length)] = (byte) dice.nextInt(256);
                }
                boolean isSpoilt = !Arrays.equals(spoilt, whole);
                if (isSpoilt && (npc.restore(spoilt) || !Arrays.equals(npc.save(), named))) {
                    System.out.println("damage was done");
                }
                npc.restore(compact);
            }
        }
    }
}
